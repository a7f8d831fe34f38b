import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { chat } from '../support/conversations.ts';
import { assistant, filesHolding, sharedService, user } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';

const service = sharedService({ entailer: 'none' });
const wait = { wait: true };
const secret = { sessionId: 's', messageId: 'secret' };

function spaceFor(name: string) {
  const client = createClient({ url: service.url, space: name });
  const marker = `zq${name}7x`;
  return {
    client,
    marker,
    said: `The vault word is ${marker}.`,
    send: (messages, more = {}) =>
      client.prepareContext('s', { format: 'openai', contextWindow: 4000, messages, ...more }),
    left: () => filesHolding(service.data, marker),
    async exported() {
      const lines = [];
      for await (const line of client.exportSpace()) lines.push(line);
      return jsonl(...lines);
    },
  };
}

test.each([
  ['line', (said) => ({ text: said })],
  ['reason', (said) => ({ text: said, reason: 'Ada chose it.' })],
  ['block', (said) => ({ text: `Vault:\n\n- ${said}\n- It is old.` })],
])('a fact that is no longer pinned goes from the summaries that carried it: %s', async (name, wording) => {
  const { client, said, send, left } = spaceFor(`unpinned${name}`);
  const fact = await client.saveFact({ ...wording(said), pinned: true });
  expect((await send(chat(20, 100))).compaction.summary).toContain(said);
  await client.changeFact(fact.id, { pinned: false });
  await client.deleteFact(fact.id, wait);
  expect(left()).toEqual([]);
});

test('a fact goes from the compaction that had no room for it', async () => {
  const { client, marker, said, send, left } = spaceFor('dropped');
  const fact = await client.saveFact({ text: `${said} ${'It is a long story. '.repeat(600)}`, pinned: true });
  const { compaction } = await send(chat(20, 100));
  expect(compaction.summary).not.toContain(marker);
  expect(JSON.stringify(compaction.dropped)).toContain(marker);
  await client.deleteFact(fact.id, wait);
  expect(left()).toEqual([]);
});

test('a fact goes from its summaries after an export and import too', async () => {
  const { client, said, send, left, exported } = spaceFor('moved');
  const fact = await client.saveFact({ text: said, pinned: true });
  await send(chat(20, 100));
  const copy = spaceFor('arrived').client;
  await copy.importFile(await exported(), { name: 'memory.jsonl' });
  await client.forget({ everything: true }, wait);
  await copy.deleteFact(fact.id, wait);
  expect(left()).toEqual([]);
});

test.each([
  ['heading', { text: 'Rules:\n- never push', kind: 'constraint' }],
  ['prose', { text: 'chess' }],
  ['opening', { text: 'Rules' }],
  ['letter', { text: 'C++', pinned: true }],
])('a fact spares a summary that only shares words with it: %s', async (name, input) => {
  const { client } = spaceFor(name);
  const fact = await client.saveFact(input);
  await client.putSession('s', { messages: [user('Teach me.')] });
  await client.addSummary('s', { text: 'Rules: of chess were explained.' });
  await client.deleteFact(fact.id);
  expect((await client.getSession('s')).summaries).toHaveLength(1);
});

test('a message goes from a summary that ends before it, and had it as a pin', async () => {
  const { client, said, send, left } = spaceFor('oldpin');
  const history = [...chat(20, 100), user(said, { id: 'secret' })];
  expect((await send(history, { pins: [{ text: said }] })).compaction.summary).toContain(said);
  await send(history, { pins: [] });
  await client.forget(secret, wait);
  expect(left()).toEqual([]);
});

test("a message goes from a compaction's instructions", async () => {
  const { client, said, send, left } = spaceFor('instructions');
  await send([...chat(6, 100), user(said, { id: 'secret' })], { settings: { keepRecentTokens: 200 } });
  await client.compact('s', { instructions: said });
  await client.forget(secret, wait);
  expect(left()).toEqual([]);
});

test.each([
  ['message', secret],
  ['session', { sessionId: 's' }],
])('a client does not bring back the pin that went with a %s', async (name, target) => {
  const { client, said, send, left } = spaceFor(`pin${name}`);
  const history = [user(said, { id: 'secret' }), assistant('Understood.'), ...chat(20, 100)];
  const pins = [{ text: said }, { text: 'Mind the heron.' }];
  await send(history, { pins });
  await client.forget(target, wait);
  await send([...history, user('One more thing.')], { pins });
  expect((await client.getContext('s')).pins).toEqual([pins[1]]);
  expect(left()).toEqual([]);
});

test('a client does not bring back the title that went with a message', async () => {
  const { client, said, left } = spaceFor('title');
  const session = { title: said, messages: [user(said, { id: 'secret' }), assistant('Understood.')] };
  await client.putSession('s', session);
  await client.forget(secret, wait);
  await client.putSession('s', session);
  expect(left()).toEqual([]);
  expect((await client.putSession('s', { ...session, title: 'Vault' })).title).toBe('Vault');
});

test.each([
  ['project', { project: 'vault' }],
  ['range', { since: '2020-01-01' }],
  ['space', { everything: true }],
])('an export does not bring back the facts and checkpoints of a %s', async (name, target) => {
  const { client, said, left, exported } = spaceFor(name);
  await client.saveFact({ text: said, project: '/work/vault' });
  await client.saveCheckpoint('task', { doing: said, project: '/work/vault' });
  const file = await exported();
  const { id } = await client.forget(target, wait);
  const warning = expect.stringContaining('stays out');
  expect((await client.importFile(file, { name: 'memory.jsonl' })).warnings).toEqual([warning, warning]);
  expect(left()).toEqual([]);

  await client.liftDeletion(id);
  await client.importFile(file, { name: 'memory.jsonl' });
  expect((await client.listFacts()).facts).toHaveLength(1);
  expect((await client.listCheckpoints()).checkpoints).toHaveLength(1);
});

test("a deleted message's words leave the record of what the user typed", async () => {
  const { client, said, send, left } = spaceFor('record');
  const messages = [user('Plan the move.'), assistant('Where to?'), user(said, { id: 'secret' }), ...chat(20, 100)];
  expect((await send(messages)).compaction.summary).toContain(`- User: ${said}`);
  await client.forget(secret, wait);
  expect((await send(messages)).compaction.summary).not.toContain(said);
  expect(left()).toEqual([]);
});
