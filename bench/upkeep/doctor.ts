import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadSettings } from '../../dist/store/settings.js';
import { packagePath } from '../../dist/support/package-path.js';
import { cpuSecondsOf } from '../cpu-seconds.ts';
import { seeded, sentences } from '../load/prose.ts';
import { printProgress, printTable } from '../print.ts';
import { scratchFolder } from '../scratch-folder.ts';
import { withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { buildOnce } from '../speed/build-once.ts';
import { REST_MS } from './disk.ts';

function fillSpaces(data: string, count: number): Promise<void> {
  const random = seeded(1);
  return withService({ data }, async ({ url }) => {
    for (let space = 0; space < count; space++) {
      const messages = [{ role: 'user', content: sentences(random, 1) }];
      await new SpaceApi(url, `space-${space}`).send('PUT', '/sessions/only?wait=true', { messages });
    }
    await sleep(REST_MS);
  });
}

/** Times the whole command, so the start of its service counts too. */
export async function runDoctor({
  spaces,
  keep = scratchFolder(),
}: {
  spaces: number[];
  keep?: string;
}): Promise<void> {
  const runs: { count: number; seconds: number; cpu: number }[] = [];
  // Doctor also checks the user's agents, who have no part in this.
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), THREADKEEP_MODEL_DIR: loadSettings({}).modelDir };
  for (const count of spaces) {
    const data = join(keep, `spaces-${count}`);
    await buildOnce(data, (partial) => fillSpaces(partial, count));
    printProgress(`Checking ${count} spaces`);
    const start = performance.now();
    const cpu = cpuSecondsOf([process.execPath, packagePath('dist/cli/main.js'), 'doctor', '--data', data], env);
    runs.push({ count, seconds: (performance.now() - start) / 1000, cpu });
  }
  printTable(
    'Doctor',
    ['Spaces', 'Seconds', 'CPU seconds', 'CPU against the first'],
    runs.map(({ count, seconds, cpu }) => [
      count,
      seconds.toFixed(1),
      cpu.toFixed(1),
      `${(cpu / Number(runs[0]?.cpu)).toFixed(1)}×`,
    ]),
  );
}
