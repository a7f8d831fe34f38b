type Cell = string | number;

export function printTable(title: string, head: string[], rows: Cell[][]): void {
  if (rows.length === 0) return;
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`### ${title}\n\n${lines.join('\n')}\n`);
}

export function printProgress(step: string): void {
  console.error(`[${Math.round(process.uptime())} s] ${step}`);
}
