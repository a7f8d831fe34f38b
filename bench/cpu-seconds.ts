import { execFileSync } from 'node:child_process';

/** Runs a command. Node cannot tell what its children used, but the shell's `times` can, workers included. */
export function cpuSecondsOf(command: string[], env = process.env): number {
  const output = execFileSync('sh', ['-c', '"$@" >&2 && times', 'sh', ...command], { encoding: 'utf8', env });
  const ofChildren = [...output.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  return ofChildren.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
}
