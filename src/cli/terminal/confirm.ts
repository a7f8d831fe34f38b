import { createInterface } from 'node:readline/promises';
import { Problem } from '../../support/problem.ts';

export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) throw new Problem(400, 'Nothing was changed: there is no terminal to ask in. Add --yes.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
