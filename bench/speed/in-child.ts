import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { packagePath } from '../../dist/support/package-path.js';
import type { Jobs } from './jobs.ts';

/** Runs a job in a process of its own, so that its memory and threads are gone before the next measurement. */
export async function inChild<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const child = fork(fileURLToPath(new URL('jobs.ts', import.meta.url)), {
    cwd: packagePath('.'),
    execArgv: [...process.execArgv, '--max-old-space-size=8192'],
    env: { LANCEDB_LOG: 'error', ...process.env },
  });
  const kill = (): boolean => child.kill();
  process.prependListener('exit', kill);
  let reply: { result: Awaited<ReturnType<Jobs[Name]>> } | undefined;
  child.once('message', (message: NonNullable<typeof reply>) => {
    reply = message;
    kill();
  });
  child.send({ name, args });
  await once(child, 'close');
  process.off('exit', kill);
  if (!reply) throw new Error(`The step ${name} failed.`);
  return reply.result;
}
