import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { assistant, sharedService, startTestService, user } from '../support/service.ts';

const service = sharedService();

test('a session goes in, is paged, summarised, recalled and deleted', async () => {
  const client = createClient({ url: service.url, space: 'a/b c' });
  const id = 'trips/2026?#';
  await client.putSession(id, { messages: [user('Book an aisle seat', { id: '1' })] });
  await client.appendMessages(id, { messages: [assistant('Booked', { id: '2' })] });
  const summary = await client.addSummary(id, { text: 'Travel plans', lastMessageId: '1' }, { wait: true });
  const read: string[] = [];
  for await (const message of client.iterateMessages(id, { limit: 1 })) read.push(message.id);
  expect(read).toEqual(['1', '2']);
  expect((await client.listOriginals(id, summary.id)).messages).toMatchObject([{ id: '1' }]);
  expect((await client.recall({ query: 'aisle' })).hits[0]).toMatchObject({ sessionId: id, messageId: '1' });
  await client.deleteSession(id);
  await expect(client.getSession(id)).rejects.toMatchObject({ name: 'ThreadkeepError', status: 404 });
});

test('a stream is imported, and a refusal comes with its reason', async () => {
  const client = createClient({ url: service.url });
  const stream = Readable.from([Buffer.from(JSON.stringify([user('Hi'), assistant('Hello')]))]);
  expect(await client.importFile(stream)).toMatchObject({ sessions: 1, messages: 2 });
  await expect(client.importFile('1,2,3')).rejects.toThrow('not a transcript');
});

test('a service that has stopped gives an error that names its address', async () => {
  const stopped = await startTestService();
  await stopped.close();
  await expect(createClient({ url: stopped.url }).health()).rejects.toThrow(stopped.url);
});
