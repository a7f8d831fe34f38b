import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { createClient, ThreadkeepError } from '../../src/client/index.ts';
import { chat } from '../support/conversations.ts';
import { sharedService } from '../support/service.ts';

const apiKey = 'test-key';
const service = sharedService({ apiKey });
const clientOf = (space: string) => createClient({ url: `${service.url}/`, space, apiKey });
const said = (...texts: string[]) => ({ messages: texts.map((id) => ({ id, role: 'user' as const, content: id })) });

async function idsOf(items: AsyncIterable<{ id: string }>) {
  const ids = [];
  for await (const { id } of items) ids.push(id);
  return ids;
}

async function mockServer(listener?: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, client: createClient({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }) };
}

test('a session is written, paged, summarised, recalled and deleted', async () => {
  const client = clientOf('life');
  await client.health();
  await client.putSession('a', said('apples', 'pears'));
  await client.putSession('b', said('figs'));
  expect(await client.appendMessages('a', said('plums'))).toMatchObject({ added: 1 });
  const summary = await client.addSummary('a', { text: 'Fruit.', lastMessageId: 'pears' }, { wait: true });
  expect(await client.getSummary('a', summary.id)).toEqual(summary);
  expect(await idsOf(client.iterateMessages('a', { from: 'pears', limit: 1 }))).toEqual(['pears', 'plums']);
  expect(await idsOf(client.iterateOriginals('a', summary.id, { limit: 1 }))).toEqual(['apples', 'pears']);
  expect((await idsOf(client.iterateSessions({ limit: 1 }))).sort()).toEqual(['a', 'b']);
  expect((await client.recall({ query: 'plums' })).hits[0]).toMatchObject({ messageId: 'plums' });
  await client.deleteSession('a');
  await client.resumeIndexing();
  expect(await client.spaceStatus()).toMatchObject({ sessions: 1 });
});

test.each(['a/b', '../up', 'a b+c', '...', '100%', '%2F', '%2e%2e', 'x?y#z', 'a\\b', '成语'])(
  'the name %s survives',
  async (name) => {
    const client = clientOf(name);
    await client.putSession(name, said('Hello.'));
    expect((await client.getSession(name)).id).toBe(name);
    expect((await client.spaceStatus()).space).toBe(name);
  },
);

test.each(['', '.', '..'])('the id "%s", which a URL cannot hold, is refused', async (id) => {
  await expect(clientOf('dots').deleteSession(id)).rejects.toMatchObject({ status: 400 });
});

test('an import streams its body and reports progress', async () => {
  const shares: number[] = [];
  const body = Readable.from([Buffer.from(JSON.stringify(said('apples', 'pears').messages))]);
  const result = await clientOf('files').importFile(body, { onProgress: (share) => shares.push(share) });
  expect(result).toEqual({ sessions: 1, messages: 2, summaries: 0, warnings: [] });
  const { client } = await mockServer((_, response) => response.end(`{"progress":0.5}\n${JSON.stringify({ result })}`));
  expect(await client.importFile('', { onProgress: (share) => shares.push(share) })).toEqual(result);
  expect(shares.at(-1)).toBe(0.5);
});

test('a problem becomes an error with its status and detail', async () => {
  await expect(clientOf('files').importFile('{"name":"pear"}')).rejects.toMatchObject({ status: 422 });
  await expect(createClient({ url: service.url }).status()).rejects.toMatchObject({ status: 401 });
  const error = await clientOf('files')
    .getSession('absent')
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ThreadkeepError);
  expect(error).toMatchObject({ status: 404, detail: expect.stringContaining('absent') });
});

test('another server, a reply that ends early and a closed port each get their own error', async () => {
  const { client, server } = await mockServer(({ method }, response) => {
    response.setHeader('connection', 'close').end(method === 'GET' ? '<html>' : '{"progress":0}\n');
  });
  await expect(client.status()).rejects.toThrow('not as Threadkeep does');
  await expect(client.importFile('[]')).rejects.toThrow('ended before the import did');
  await once(server.close(), 'close');
  await expect(client.status()).rejects.toMatchObject({
    status: 0,
    detail: expect.stringContaining('Nothing listens'),
  });
});

test('a signal aborts a request with its reason', async () => {
  const controller = new AbortController();
  const { client } = await mockServer(() => controller.abort(new Error('Enough.')));
  await expect(client.recall({ query: 'figs' }, { signal: controller.signal })).rejects.toThrow(/^Enough\.$/);
});

test('a context is prepared, tuned, compacted, read back and undone', async () => {
  const client = clientOf('context');
  await client.putModel({ id: 'house/small', contextWindow: 8000 });
  expect((await client.listModels({ search: 'house/' })).models).toHaveLength(1);
  const { usage } = await client.prepareContext('a', { format: 'openai', model: 'house/small', messages: chat(8) });
  expect(usage.window).toBe(8000);
  expect((await client.changeContextSettings('a', { threshold: 70 })).settings.threshold).toBe(70);
  await client.setPins('a', [{ text: 'The boat is blue.' }]);
  await client.setActivity('a', 'idle');
  expect((await client.compact('a')).compaction?.summary).toContain('The boat is blue.');
  expect(await client.runHistoryTool('a', 'history_grep', { text: 'step 3-0' })).toContain('step 3-0');
  await client.undoCompaction('a');
  expect((await client.getContext('a')).compaction).toBeNull();
  await client.deleteModel('house/small');
});
