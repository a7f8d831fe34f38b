import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seeded, sentences } from '../load/prose.ts';
import { printProgress, printTable } from '../print.ts';
import { scratchFolder } from '../scratch-folder.ts';
import { withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';

interface DiskOptions {
  model?: string;
  messages: number;
  appends: number;
  restartEvery: number;
}

const SPACE = 'disk';
/** Longer than the service waits before it tidies a small table. */
export const REST_MS = 15_000;

function indexMegabytes(data: string): number {
  const folder = join(data, 'index');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return paths.reduce((bytes, path) => bytes + (statSync(path, { throwIfNoEntry: false })?.blocks ?? 0) * 512, 0) / 1e6;
}

/** The index's size once the service has caught up and has been left alone. */
function megabytesAtRest(data: string, model?: string): Promise<number> {
  return withService({ data, model }, async ({ url }) => {
    await new SpaceApi(url, SPACE).send('POST', '/index/resume?wait=true');
    await sleep(REST_MS);
    return indexMegabytes(data);
  });
}

export async function runDisk({ model, messages, appends, restartEvery }: DiskOptions): Promise<void> {
  const data = scratchFolder();
  const random = seeded(1);
  const some = (length: number): object => ({
    messages: Array.from({ length }, () => ({ role: 'user', content: sentences(random, 1) })),
  });
  await withService({ data, model }, ({ url }) =>
    new SpaceApi(url, SPACE).send('PUT', '/sessions/first?wait=true', some(messages)),
  );
  let largest = 0;
  for (let done = 0; done < appends; ) {
    await withService({ data, model }, async ({ url }) => {
      for (const end = Math.min(done + restartEvery, appends); done < end; done++) {
        await new SpaceApi(url, SPACE).send('POST', '/sessions/live/messages?wait=true', some(1));
        largest = Math.max(largest, indexMegabytes(data));
      }
    });
    printProgress(`${messages + done} messages: ${indexMegabytes(data).toFixed(1)} MB`);
  }
  const stopped = indexMegabytes(data);
  const rebuilt = scratchFolder();
  cpSync(data, rebuilt, { recursive: true, filter: (path) => path !== join(data, 'index') });
  const [rested, fresh] = await Promise.all([megabytesAtRest(data, model), megabytesAtRest(rebuilt, model)]);
  const sizes = { 'The largest after any append': largest, 'Stopped at once': stopped, 'At rest': rested };
  printTable(
    `Index size at ${messages + appends} messages`,
    ['', 'MB', 'Against a fresh build'],
    Object.entries({ ...sizes, 'A fresh build': fresh }).map(([name, size]) => [
      name,
      size.toFixed(1),
      `${(size / fresh).toFixed(1)}×`,
    ]),
  );
}
