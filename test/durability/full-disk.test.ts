import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { scratchFolder, startTestService, user } from '../support/service.ts';

const DISK_BYTES = 16 * 2 ** 20;

test('a full disk gives 507, loses nothing, keeps answering, and needs no restart', async ({ skip }) => {
  const disk = scratchFolder();
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_BYTES}`, 'tmpfs', disk]);
  skip(mounted.status !== 0, 'it needs the right to mount a tmpfs');
  const service = await startTestService({ data: join(disk, 'data'), logLevel: 'silent' });
  const client = createClient({ url: service.url });
  const best = async (query: string) => (await client.recall({ query })).hits[0]?.text;
  try {
    await client.putSession('before', { messages: [user('The spare key is under the geranium.')] }, { wait: true });
    const ballast = join(disk, 'ballast');
    expect(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES))).toThrow(/ENOSPC/);

    const acknowledged: string[] = [];
    const write = (id: string) => client.putSession(id, { messages: [user(`Crate ${id} holds rope. `.repeat(200))] });
    const untilFull = async () => {
      for (let n = 0; n < 1000; n++) acknowledged.push((await write(`s${n}`)).id);
    };
    const full = { status: 507, message: expect.stringContaining('disk is full') };
    await expect(untilFull()).rejects.toMatchObject(full);
    await expect(client.importFile(JSON.stringify([user('Too late. '.repeat(2000))]))).rejects.toMatchObject(full);
    await expect(client.saveFact({ text: 'No room. '.repeat(2000) })).rejects.toMatchObject(full);
    expect((await service.call('GET', '/v1/backup')).status).toBe(507);
    expect(await best('where is the key hidden')).toContain('geranium');

    rmSync(ballast);
    await client.putSession('after', { messages: [user('The ladder is in the shed.')] });
    const settle = () =>
      client.resumeIndexing({ wait: true }).then(
        () => true,
        () => false,
      );
    await expect.poll(settle, { timeout: 90_000 }).toBe(true);
    expect(await best('ladder')).toContain('shed');
    const { sessions } = await client.listSessions({ limit: 5000 });
    expect(sessions.map(({ id }) => id).sort()).toEqual(['before', 'after', ...acknowledged].sort());
    expect(await client.doctor({ dryRun: true })).toEqual({ healthy: true, faults: [] });
  } finally {
    await service.close();
    spawnSync('umount', ['--lazy', disk]);
  }
});
