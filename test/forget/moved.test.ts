import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { filesHolding, sharedService, user } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';

const service = sharedService({ entailer: 'none' });
const clientOf = (space: string) => createClient({ url: service.url, space });
const load = async (space: string, file: string) =>
  (await service.call('POST', `${space}/imports?name=a.jsonl`, file)).body;
const exportOf = async (space: string, query = '') =>
  (await fetch(`${service.url}/v1/spaces/${space}/export${query}`)).text();
const said = async (space: string, id: string) =>
  (await service.call('GET', `${space}/sessions/${id}`)).body.messages?.map(({ content }) => content);

function log(sessionId: string, texts: string[]) {
  const line = (content, index) => ({
    type: 'user',
    uuid: `u${index}`,
    parentUuid: index ? `u${index - 1}` : null,
    sessionId,
    message: { content },
  });
  return jsonl(...texts.map(line));
}

const logs = [log('gone', ['the vault opens with zq7k']), log('kept', ['one', 'the safe opens with xw9j', 'three'])];

async function spaceWithDeletions(space: string) {
  for (const file of logs) await load(space, file);
  await clientOf(space).deleteSession('gone');
  await clientOf(space).forget({ sessionId: 'kept', messageId: 'u1' });
}

test('what was deleted stays deleted after a space is moved, and moved again', async () => {
  await spaceWithDeletions('first');
  for (const [from, to] of [
    ['first', 'second'],
    ['second', 'third'],
    ['third', 'third'],
    ['third', 'first'],
  ]) {
    const exported = await exportOf(from);
    expect(exported).not.toMatch(/zq7k|xw9j|"gone"/);
    expect((await load(to, exported)).warnings).toEqual([]);
    for (const file of logs) await load(to, file);
    expect([await said(to, 'gone'), await said(to, 'kept')]).toEqual([undefined, ['one', 'three']]);
    expect((await clientOf(to).listDeletions()).deletions.map(({ kind }) => kind)).toEqual(['message', 'session']);
  }
});

test('a deletion is lifted in one space at a time', async () => {
  await spaceWithDeletions('old');
  await load('new', await exportOf('old'));
  for (const { id } of (await clientOf('old').listDeletions()).deletions) await clientOf('old').liftDeletion(id);
  for (const space of ['old', 'new']) await load(space, logs[0]);
  expect([await said('old', 'gone'), await said('new', 'gone')]).toEqual([['the vault opens with zq7k'], undefined]);
  await clientOf('old').deleteSession('gone');
});

test("one session's export has its own deletions alone", async () => {
  await spaceWithDeletions('whole');
  await load('part', await exportOf('whole', '?sessionId=kept'));
  expect((await clientOf('part').listDeletions()).deletions.map(({ kind }) => kind)).toEqual(['message']);
});

test('a session that was stored again on purpose moves with its space', async () => {
  await spaceWithDeletions('again');
  await service.call('PUT', 'again/sessions/gone', { messages: [user('written anew')] });
  await load('elsewhere', await exportOf('again'));
  expect(await said('elsewhere', 'gone')).toEqual(['written anew']);
});

test('a deletion that takes many transactions has the effect of a short one', async () => {
  const client = clientOf('long');
  const file = log(
    'long',
    Array.from({ length: 900 }, (_, index) => `qv4m ${index}`),
  );
  await load('long', file);
  await load('long', logs[1].replace('xw9j', 'another'));
  await service.call('POST', 'long/sessions/long/summaries', { id: 's', text: 'About qv4m.', lastMessageId: 'u800' });
  await service.call('POST', 'long/facts', { text: 'It is qv4m.', sessionId: 'long', messageId: 'u500' });
  const counts = { sessions: 1, messages: 900, summaries: 1, facts: 1, checkpoints: 0 };
  const [deleted] = await Promise.all([
    service.call('POST', 'long/deletions?wait=true', { sessionId: 'long' }),
    client.listSessions(),
  ]);
  expect(deleted.body.counts).toEqual(counts);
  expect((await client.listDeletions()).deletions).toMatchObject([{ kind: 'session', counts }]);
  expect(filesHolding(service.data, 'qv4m')).toEqual([]);
  await load('long', file);
  expect((await client.listSessions()).sessions.map(({ id }) => id)).toEqual(['kept']);
  expect((await service.call('POST', '/v1/doctor', { dryRun: true })).body.faults).toEqual([]);
});

test('a long range takes the earlier wording of its first message, though that lies outside it', async () => {
  const client = clientOf('range');
  await client.putSession('s', { messages: [user('It was jk3p.', { id: 'm0', createdAt: '2026-01-05' })] });
  const messages = Array.from({ length: 300 }, (_, index) => ({
    id: `m${index}`,
    role: 'tool',
    content: `${index}`,
    createdAt: '2026-03-05',
  }));
  await client.putSession('s', { messages });
  await client.forget({ since: '2026-03-01' }, { wait: true });
  expect((await client.listSessions()).sessions).toEqual([]);
  expect(filesHolding(service.data, 'jk3p')).toEqual([]);
});
