import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '@lancedb/lancedb';
import { expect, test } from 'vitest';
import { scratchFolder, startTestService, user } from '../support/service.ts';

const vectorTables = (data: string) => readdirSync(join(data, 'index')).filter((name) => name.includes('vectors'));

test('many single writes stay in few files, and all are found', async () => {
  const service = await startTestService();
  for (let index = 0; index < 30; index++) {
    await service.call('POST', 's/sessions/a/messages?wait=true', { messages: [user(`parcel p${index}`)] });
  }
  const { hits } = (await service.call('POST', 's/recall', { query: 'parcel', limit: 50 })).body;
  expect(hits).toHaveLength(30);
  await service.close();
  const index = await connect(join(service.data, 'index'));
  for (const name of await index.tableNames()) {
    const { numRows, fragmentStats } = await (await index.openTable(name)).stats();
    expect([numRows, fragmentStats.numFragments <= 6]).toEqual([30, true]);
  }
});

test('a large space gets a vector index by itself, and a narrow filter still finds its rows', async () => {
  const service = await startTestService();
  const messages = Array.from({ length: 2300 }, (_, index) => user(`row ${index}`));
  await service.call('PUT', 's/sessions/many', { messages });
  await service.call('PUT', 's/sessions/one?wait=true', { messages: [user('My puppy keeps chewing the sofa.')] });
  for (const filter of [{}, { sessionId: 'one' }]) {
    const { hits } = (await service.call('POST', 's/recall', { query: 'dog destroying furniture', ...filter })).body;
    expect(hits[0].sessionId).toBe('one');
  }
  await service.close();
  const table = await (await connect(join(service.data, 'index'))).openTable(
    vectorTables(service.data)[0].replace('.lance', ''),
  );
  expect(await table.listIndices()).toMatchObject([{ indexType: expect.stringMatching(/rq/i) }]);
});

test('after a change of model the old vectors answer until the new ones are complete', async () => {
  const first = await startTestService({ model: 'all-minilm-l6-v2' });
  const messages = [user('My puppy keeps chewing the sofa.'), user('Interest rates went up.')];
  await first.call('PUT', 's/sessions/a?wait=true', { messages: messages.slice(0, 1) });
  await first.call('PUT', 's/sessions/b?wait=true', { messages: messages.slice(1) });
  await first.close();
  const paraphrase = async (service) =>
    (await service.call('POST', 's/recall', { query: 'dog destroying furniture' })).body;

  const second = await startTestService({ data: first.data, model: 'e5-small-v2' }, { passive: true });
  expect((await second.call('GET', 's/status')).body).toMatchObject({
    passages: { vectors: 0 },
    backlog: { vectors: 2 },
  });
  expect((await paraphrase(second)).hits[0].sessionId).toBe('a');
  await second.call('POST', 's/index/resume?wait=true');
  expect((await second.call('GET', 's/status')).body.passages.vectors).toBe(2);
  await expect.poll(() => vectorTables(first.data)).toHaveLength(1);
  expect((await paraphrase(second)).hits[0].sessionId).toBe('a');
  await second.close();
});

test('a manifest that cannot be used is refused with its fault', async () => {
  const model = join(scratchFolder(), 'mine.json');
  writeFileSync(model, JSON.stringify({ task: 'embedding', hubId: '../up', weights: 'model.bin' }));
  await expect(startTestService({ model })).rejects.toThrow(/owner\/name[\s\S]*\.onnx or \.safetensors/);
  await expect(startTestService({ model: 'ms-marco-minilm-l6-v2' })).rejects.toThrow('is no embedding model');
});

test('a wait ends although newer writes keep the queue full', async () => {
  const service = await startTestService();
  const text = 'The harbour crane lifted another crate of oranges onto the night train. '.repeat(8);
  const batch = (round) => Array.from({ length: 250 }, (_, index) => user(`${round} ${index} ${text}`));
  await service.call('PUT', 's/sessions/flood-0', { messages: batch(0) });
  const old = user('My puppy keeps chewing the sofa.', { createdAt: '2001-01-01T00:00:00Z' });
  let hasEnded = false;
  const waiting = service.call('PUT', 's/sessions/old?wait=true', { messages: [old] }).finally(() => (hasEnded = true));
  const backlog = async () => (await service.call('GET', 's/status')).body.backlog.vectors;
  await expect.poll(async () => (await service.call('GET', 's/sessions/old')).status).toBe(200);
  for (let round = 1; !hasEnded; round++) {
    if ((await backlog()) < 1000) await service.call('PUT', `s/sessions/flood-${round}`, { messages: batch(round) });
    else await sleep(50);
  }
  expect((await waiting).status).toBe(200);
  expect(await backlog()).toBeGreaterThan(0);
  await service.close();
});
