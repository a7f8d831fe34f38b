import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { newUser } from '../cli/run-command.ts';
import { startTestService, user } from '../support/service.ts';

const { data, run } = newUser();
const archive = join(data, 'archive.sqlite');

test('doctor finds what an edit by hand has broken, and repairs it', async () => {
  const service = await startTestService({ data });
  const doctor = async (body?) => (await service.call('POST', '/v1/doctor', body)).body;
  const found = async (query) => (await service.call('POST', 'a/recall', { query })).body.hits.map(({ text }) => text);
  try {
    for (const id of ['kept', 'removed'])
      await service.call('PUT', `a/sessions/${id}?wait=true`, { messages: [user(`The ${id} lantern`)] });
    expect(await doctor()).toEqual({ healthy: true, faults: [] });
    const db = new Sqlite(archive);
    db.exec(`pragma foreign_keys = off; delete from sessions where id = 'removed';
      insert into entries (session_key, kind, id, position, role, created_at, hash, content)
      select key, 'message', 'late', 99999, 'user', 1, 'abcdef0123456789', '"An unindexed zeppelin"' from sessions`);
    db.close();

    const checked = await run('doctor', '--dry-run', '--json');
    const report = JSON.parse(checked.stdout);
    expect(checked.code).toBe(2);
    expect(new Set(report.faults.map(({ check }) => check))).toEqual(new Set(['references', 'counts', 'index']));
    expect(await doctor({ dryRun: true })).toEqual(report);

    expect(await run('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('Repaired in a: ') });
    expect(await doctor({ dryRun: true })).toEqual({ healthy: true, faults: [] });
    expect((await found('zeppelin'))[0]).toBe('An unindexed zeppelin');
    expect((await service.call('GET', 'a/sessions/kept')).body.messageCount).toBe(2);
  } finally {
    await service.close();
  }
});

test('damage to the archive is reported, and not called repaired', async () => {
  const db = new Sqlite(archive);
  const page = Number(db.prepare("select rootpage from sqlite_schema where name = 'entries'").pluck().get());
  db.close();
  const overwrite = (position: number) => {
    const file = openSync(archive, 'r+');
    writeSync(file, Buffer.alloc(4096, 7), 0, 4096, position);
    closeSync(file);
  };
  overwrite((page - 1) * 4096);
  expect(await run('doctor')).toMatchObject({ code: 2, stdout: expect.stringMatching(/damaged.*Restore a backup/s) });
  overwrite(0);
  await expect(startTestService({ data })).rejects.toThrow(/is damaged.*Restore a backup/);
});
