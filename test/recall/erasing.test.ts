import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { connect } from '@lancedb/lancedb';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { filesHolding, scratchFolder, user } from '../support/service.ts';
import { open } from './open-app.ts';

const original = scratchFolder();
const model = 'all-minilm-l6-v2';

beforeAll(async () => {
  const app = await open(original, { model });
  await app.call('PUT', 'sessions/kept', { messages: [user('My puppy keeps chewing the sofa.', { id: 'puppy' })] });
  await app.call('PUT', 'sessions/secret?wait=true', { messages: [user('The vault opens with zq7k.')] });
  await app.close();
});

async function openCopy(overrides = {}) {
  const data = scratchFolder();
  cpSync(original, data, { recursive: true });
  const app = await open(data, { model, ...overrides });
  onTestFinished(() => app.close());
  return { ...app, data };
}

async function useHub(answer: RequestListener) {
  const hub = createServer(answer);
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${(hub.address() as AddressInfo).port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    hub.close().closeAllConnections();
  });
  return hub;
}

/** The keys of the entries that any stored version of a table holds. */
async function storedEntries(app, name: string) {
  const table = await (await connect(app.folder.index)).openTable(name);
  const keys = new Set<number>();
  for (const { version } of await table.listVersions()) {
    await table.checkout(version);
    for (const { entry } of await table.query().select(['entry']).toArray()) keys.add(entry);
  }
  return [...keys].sort();
}

test.each([
  ['is missing', (_, response) => response.writeHead(404).end()],
  ['never arrives', () => {}],
])('when the model %s, keywords are indexed and a delete is erased', async (_name, answer) => {
  const asked = once(await useHub(answer), 'request');
  const app = await openCopy({ modelDir: scratchFolder() });
  await app.call('POST', 'sessions/later/messages', { messages: [user('Written without a model.')] });
  await asked;
  await app.index.lanes.keywords.settled(1);
  await app.call('DELETE', 'sessions/secret?wait=true');
  expect(filesHolding(app.data, 'zq7k')).toEqual([]);
  expect(await storedEntries(app, app.index.tableOf(1, 'keywords'))).toEqual([1, 3]);
  expect(await storedEntries(app, app.index.tableOf(1, 'vectors'))).toEqual([1]);
  expect(app.index.lanes.vectors.backlog(1)).toBe(1);
});

test.skipIf(process.platform === 'win32')(
  'a batch that was being embedded does not bring back what was erased',
  async () => {
    const app = await openCopy();
    await app.call('POST', 'sessions/kept/messages?wait=true', { messages: [user('This starts the workers.')] });
    const pid = Number(execFileSync('pgrep', ['-n', '-P', `${process.pid}`, '-f', 'embed-worker']));
    process.kill(pid, 'SIGSTOP');
    await app.call('POST', 'sessions/secret/messages', { messages: [user('And its second lock with x9w2.')] });
    await app.index.lanes.keywords.settled(1);
    await app.call('POST', 'sessions/kept/messages', { messages: [user('This waits behind it.')] });
    await app.index.lanes.keywords.settled(1);
    await app.call('DELETE', 'sessions/secret?wait=true');
    process.kill(pid, 'SIGCONT');
    await app.index.settled(1);
    expect(await storedEntries(app, app.index.tableOf(1, 'vectors'))).toEqual([1, 3, 5]);
  },
);

test("the previous model's table is erased too, and still answers", async () => {
  const app = await openCopy({ model: 'e5-small-v2' });
  const [, outgoing] = app.index.vectorTables(1);
  await app.index.lanes.vectors.holdDuring(async () => {
    await app.call('DELETE', 'sessions/secret?wait=true');
    expect(await storedEntries(app, outgoing.table)).toEqual([1]);
    expect(await app.index.reader.scan({ table: outgoing.table, filter: 'true', limit: 9 })).toMatchObject([
      { entryKey: 1 },
    ]);
  });
});

test('a space whose indexing keeps failing holds up no other', async () => {
  const app = await openCopy();
  app.db.$client.exec(`create trigger refuse before delete on index_tasks when old.space_key = 1
    begin select raise(abort, 'refused'); end`);
  const messages = [user('The ferry leaves at noon.')];
  await expect(app.call('PUT', 'sessions/new?wait=true', { messages })).rejects.toThrow('held up');
  await app.call('PUT', '/other/sessions/new?wait=true', { messages });
  expect(await app.index.reader.countRows(app.index.tableOf(2, 'vectors'))).toBe(1);
  await app.call('DELETE', '/other/sessions/new?wait=true');
  expect(await storedEntries(app, app.index.tableOf(2, 'keywords'))).toEqual([]);
  expect(app.index.errors()).toContainEqual(expect.stringContaining('refused'));
});
