import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openApp } from '../../src/service/app.ts';
import { loadSettings } from '../../src/store/settings.ts';
import { modelDir, scratchFolder, user } from '../support/service.ts';

test('an import and a sync outlast back-pressure that is longer than a worker may be idle', async () => {
  const config = join(import.meta.dirname, '../support/config.json');
  const app = await openApp(loadSettings({ config, data: scratchFolder(), modelDir, maxBacklog: 20 }, {}));
  onTestFinished(() => app.close());
  const { keywords } = app.store.index.lanes;
  app.store.index.wake = () => {};
  const paused = new Set<number>();
  vi.spyOn(keywords, 'settled').mockImplementation(async (spaceKey) => {
    if (paused.has(spaceKey)) return;
    paused.add(spaceKey);
    await sleep(23_000);
  });
  const log = Array.from(
    { length: 1500 },
    (_, n) => `${JSON.stringify(user(`Entry ${n}. ${'Calm sea. '.repeat(30)}`))}\n`,
  );
  const path = join(scratchFolder(), 'log.jsonl');
  appendFileSync(path, log.join(''));
  const upload = await app.importer.receive(Readable.from([Buffer.from(log.join(''))]));
  const [imported, synced] = await Promise.all([
    app.importer.run('imported', upload, { name: path }, () => {}),
    app.sync.syncNow('synced', { path }),
  ]);
  expect(paused.size).toBe(2);
  expect([imported.messages, synced.added]).toEqual([1500, 1500]);
});
