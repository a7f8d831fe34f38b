import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@lancedb/lancedb';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { diskBytes, looksTidy } from '../../src/recall/index/table-folder.ts';
import { newUser } from '../cli/run-command.ts';
import { scratchFolder, user } from '../support/service.ts';
import { open } from './open-app.ts';

const original = scratchFolder();
const parcels = (from: number, length: number) =>
  Array.from({ length }, (_, index) => user(`parcel p${from + index}`, { id: `${from + index}` }));
const sizeOf = (data: string) => diskBytes(join(data, 'index'));
const tablesOf = (data: string) => readdirSync(join(data, 'index')).map((name) => join(data, 'index', name));
let freshBytes = 0;

beforeAll(async () => {
  const app = await open(original);
  await app.call('PUT', 'sessions/a?wait=true', { messages: parcels(0, 600) });
  // Erasing writes both tables anew.
  await app.index.erase(1);
  await app.close();
  freshBytes = sizeOf(original);
});

function ownerOfCopy() {
  const owner = newUser();
  cpSync(original, owner.data, { recursive: true });
  return owner;
}

test('a service that never rests and is killed again and again keeps its index small, and its searches whole', async () => {
  const { start, data } = ownerOfCopy();
  for (let round = 0; round < 3; round++) {
    const { child, output, ended } = start('serve', '--port', '0');
    onTestFinished(() => void child.kill('SIGKILL'));
    await expect.poll(() => output.stderr, { timeout: 100_000 }).toContain('listening on');
    const post = async (path: string, body: unknown) => {
      const url = `${/listening on (\S+)/.exec(output.stderr)?.[1]}/v1/spaces/s/${path}`;
      const headers = { 'content-type': 'application/json' };
      return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).json();
    };
    for (let index = 0; index < 20; index++) {
      let isWritten = false;
      const messages = parcels(1000 + round * 20 + index, 1);
      const writing = post('sessions/b/messages?wait=true', { messages }).finally(() => (isWritten = true));
      while (!isWritten) {
        const { hits, warnings } = await post('recall', { query: 'p7' });
        expect([hits[0].messageId, warnings]).toEqual(['7', undefined]);
      }
      await writing;
      expect(sizeOf(data)).toBeLessThan(freshBytes * 2.2);
    }
    await post('sessions/b/messages', { messages: parcels(2000 + round, 1) });
    child.kill('SIGKILL');
    await ended;
    expect(sizeOf(data)).toBeLessThan(freshBytes * 3);
  }
});

test('a bloated index shrinks during one short command that writes nothing', async () => {
  const { json, data } = ownerOfCopy();
  const connection = await connect(join(data, 'index'));
  for (const name of await connection.tableNames()) {
    const table = await connection.openTable(name);
    for (let copy = 0; copy < 20; copy++) await table.update({ valuesSql: { entry: 'entry' } });
  }
  expect(sizeOf(data)).toBeGreaterThan(freshBytes * 10);
  expect((await json('recall', 'p7', '--space', 's')).hits[0].messageId).toBe('7');
  expect(sizeOf(data)).toBeLessThan(freshBytes * 1.2);
});

test('the index shrinks with its messages, and is merged at rest, also after a restart', async () => {
  const { data } = ownerOfCopy();
  const first = await open(data);
  await first.call('PUT', 'sessions/a?wait=true', { messages: parcels(0, 60) });
  expect(sizeOf(data)).toBeLessThan(freshBytes / 3);
  await first.call('POST', 'sessions/a/messages?wait=true', { messages: parcels(1000, 1) });
  await first.close();
  expect(tablesOf(data).some(looksTidy)).toBe(false);

  const second = await open(data);
  onTestFinished(() => second.close());
  const isMerged = (folder: string) => looksTidy(folder) && readdirSync(join(folder, 'data')).length === 1;
  await expect.poll(() => tablesOf(data).every(isMerged), { timeout: 60_000 }).toBe(true);
  await second.call('POST', 'sessions/a/messages?wait=true', { messages: parcels(1001, 1) });
  await expect.poll(() => tablesOf(data).every(isMerged), { timeout: 60_000 }).toBe(true);
  expect(await second.find('p1001')).toBe('1001');
});
