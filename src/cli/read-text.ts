import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { messageOf, Problem } from '../support/problem.ts';
import { tell } from './terminal/output.ts';

/** A UTF-8 file, or standard input for `-`. `what` names it in messages. */
export async function readText(file: string, what: string): Promise<string> {
  if (file === '-' && process.stdin.isTTY) tell(`Type or paste the ${what}, then press Ctrl-D.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(
      await (file === '-' ? buffer(process.stdin) : readFile(file)),
    );
  } catch (error) {
    throw new Problem(400, `The ${what} cannot be read: ${messageOf(error)}`);
  }
}
