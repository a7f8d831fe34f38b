import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { overturnedParts } from '../../src/features/facts/find-quote.ts';
import { chat } from '../support/conversations.ts';
import { assistant, filesHolding, sharedService, user } from '../support/service.ts';

const service = sharedService({ entailer: 'none' });
const clientOf = (space: string) => createClient({ url: service.url, space });
const wait = { wait: true };
const [SCHEDULE, RULE] = ['The backup job runs every 6 hours.', 'Never delete the archive bucket.'];
const WRONG = 'The backup job runs every 12 hours.';
const source = { sessionId: 's', messageId: 'said' };

async function withCorrection(space: string) {
  const client = clientOf(space);
  const messages = [user(`${SCHEDULE} ${RULE}`, { id: 'said' }), assistant('Noted.')];
  await client.putSession('s', { project: '/work/backup', messages });
  await client.addSummary('s', { id: 'sum', text: `${WRONG} The disk is in Oslo.` });
  const corrects = { sessionId: 's', summaryId: 'sum', quote: WRONG };
  return { client, fact: await client.saveFact({ text: `${SCHEDULE} ${RULE}`, ...source, corrects }) };
}

test.each([
  ['trimmed', SCHEDULE, []],
  ['reworded', `The backup job runs hourly. ${RULE}`, [SCHEDULE]],
  ['both', 'The backup job runs hourly.', [SCHEDULE]],
  ['extended', `${SCHEDULE} ${RULE} Test restores.`, []],
])('a fact that is %s outdates only what it changes in its source', async (space, text, outdated) => {
  const { client, fact } = await withCorrection(space);
  const { outdates } = await client.correctFact(fact.id, { text }, wait);
  const { hits } = await client.recall({ query: RULE });
  expect(hits.some(({ text }) => text.includes(RULE))).toBe(true);
  for (const hit of hits.filter(({ text }) => text.includes(RULE)))
    expect((hit.outdated ?? []).map(({ quote }) => quote)).toEqual(hit.text.includes(SCHEDULE) ? outdated : []);
  expect(outdates.filter(({ kind }) => kind === 'message').map(({ quote }) => quote)).toEqual(outdated);
  expect((await client.getBrief('s')).text).toContain(RULE);
});

test('retiring a trimmed fact leaves what was trimmed off alone', async () => {
  const { client, fact } = await withCorrection('retired');
  expect((await client.correctFact(fact.id, { text: SCHEDULE })).messageId).toBe('said');
  const { outdates } = await client.changeFact(fact.id, { retired: true });
  expect(outdates.map(({ quote }) => quote)).toEqual([WRONG, SCHEDULE]);
  expect((await client.correctFact(fact.id, { text: 'It runs hourly.' })).retiredAt).not.toBeNull();
});

test('leaving sentences out, or moving them, overturns nothing', () => {
  const sentences = [SCHEDULE, RULE, 'The job needs the bucket.', 'Restores take an hour.'];
  const property = fc.property(
    fc.shuffledSubarray(sentences, { minLength: 1 }),
    fc.constantFrom(' ', '\n'),
    (kept, gap) => {
      expect(overturnedParts(sentences.join(' '), kept.join(gap))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('corrected words stay marked when another sentence of their summary or message is edited', async () => {
  const { client, fact } = await withCorrection('edited');
  await client.correctSummary('s', 'sum', { text: `${WRONG} The disk is in Bergen.` });
  const other = await client.saveFact({ text: 'The bucket may go.', corrects: { ...source, quote: RULE } });
  await client.appendMessages('s', { messages: [user(`Hello. ${RULE}`, { id: 'said' })] }, wait);
  for (const [query, id] of [
    ['backup every 12 hours Bergen', fact.id],
    ['Hello never delete archive', other.id],
  ]) {
    const hit = (await client.recall({ query })).hits.find(
      ({ text }) => /Bergen|Hello/.test(text) && query.includes(/Bergen|Hello/.exec(text)[0]),
    );
    expect(hit.outdated).toMatchObject([{ replacedBy: { id } }]);
  }
  expect((await client.getFact(fact.id)).outdates).toHaveLength(1);
  await client.correctSummary('s', 'sum', { text: WRONG.replace('.', ', and the disk is in Bergen.') });
  expect((await client.getBrief('s')).text).not.toContain('12 hours');
  await expect(client.correctFact(fact.id, { text: WRONG })).rejects.toMatchObject({ status: 422 });
});

test('a correction must differ from what it corrects, if only in letter case', async () => {
  const { client } = await withCorrection('same');
  const corrects = { sessionId: 's', summaryId: 'sum', quote: 'The disk is in Oslo.' };
  await expect(client.saveFact({ text: ' The disk is  in Oslo', corrects })).rejects.toMatchObject({ status: 422 });
  await client.saveFact({ text: 'The disk is in OSLO.', corrects });
});

test('saving again demotes nothing, and an edit of an older version is refused', async () => {
  const { client } = await withCorrection('again');
  const { id, createdAt } = await client.saveFact({ text: 'Use tabs.', kind: 'constraint', reason: 'Habit.' });
  expect(await client.saveFact({ text: 'use tabs', kind: 'general' })).toMatchObject({ id, kind: 'constraint' });
  expect((await client.correctFact(id, { text: 'Use tabs.' })).reason).toBe('Habit.');
  expect((await client.correctFact(id, { text: 'Use tabs.', reason: null, basedOn: createdAt })).reason).toBeNull();
  await client.saveCheckpoint('work', { doing: 'One' });
  const basedOn = '2020-01-01T00:00:00Z';
  for (const write of [
    () => client.saveFact({ text: 'Use tabs.', onlyIfNew: true }),
    () => client.correctFact(id, { text: 'Use spaces.', basedOn }),
    () => client.correctSummary('s', 'sum', { text: 'Other.', basedOn }),
    () => client.saveCheckpoint('work', { doing: 'Two', basedOn }),
    () => client.saveCheckpoint('work', { doing: 'Two', onlyIfNew: true }),
  ]) {
    await expect(write()).rejects.toMatchObject({ status: 409 });
  }
});

test("a project's facts include its sessions' pins and corrections", async () => {
  const { client, fact } = await withCorrection('listed');
  const pin = await client.saveFact({ text: RULE, sessionId: 's', scope: 'session', pinned: true });
  for (const project of ['/work/backup', 'backup']) {
    expect((await client.listFacts({ project })).facts.map(({ id }) => id)).toEqual([pin.id, fact.id]);
  }
  expect((await client.listFacts({ project: '/work/other' })).facts).toEqual([]);
});

test('a model that a compaction names does not become the session’s', async () => {
  const client = clientOf('models');
  await client.prepareContext('live', { format: 'openai', model: 'gpt-4', messages: chat(20, 100) });
  const own = { model: 'gpt-4', usage: { window: 8192 } };
  expect(await client.compact('live', { model: 'gpt-4o' })).toMatchObject(own);
  expect(await client.undoCompaction('live')).toMatchObject(own);
  await client.putSession('stored', { messages: chat(20, 100) });
  expect(await client.compact('stored', { model: 'gpt-4o' })).toMatchObject({
    model: null,
    usage: { window: 128_000 },
  });
  expect(await client.undoCompaction('stored')).toMatchObject({ model: null, usage: null });
});

test('a model keeps its price until that is removed', async () => {
  const client = clientOf('prices');
  await client.putModel({ id: 'local', contextWindow: 1000, price: { input: 1, output: 2 } });
  expect((await client.putModel({ id: 'Local', contextWindow: 2000 })).price).toMatchObject({ input: 1 });
  expect((await client.putModel({ id: 'local', contextWindow: 2000, price: null })).price).toBeNull();
});

test('a refused call shows in the status until one fits', async () => {
  const client = clientOf('refused');
  const call = { format: 'openai', contextWindow: 4000, settings: { autoCompact: false }, messages: chat(40, 100) };
  await expect(client.prepareContext('s', call)).rejects.toMatchObject({ status: 413 });
  const { usage, wasRefused } = await client.getContext('s');
  expect([usage.percent > 100, wasRefused]).toEqual([true, true]);
  expect((await client.compact('s')).wasRefused).toBeUndefined();
});

test('the record of a brief keeps no deleted text', async () => {
  const client = clientOf('briefs');
  const project = '/work/vault';
  const given = async () => (await service.call('GET', 'briefs/sessions/next/dashboard/handovers')).body.handovers;
  await client.putSession('old', { project, messages: [user('Open the vault with zq7k.')] });
  await client.resume({ project, forSession: 'next' });
  await client.saveCheckpoint('work', { project, doing: 'Trying xw9j' });
  await client.resume({ name: 'work', forSession: 'next' });
  await client.putSession('next', { messages: [user('Hello.')] });
  expect(await given()).toMatchObject([
    { text: expect.stringContaining('xw9j') },
    { text: expect.stringContaining('zq7k') },
  ]);
  await client.deleteCheckpoint('work', wait);
  expect(filesHolding(service.data, 'xw9j')).toEqual([]);
  await client.deleteSession('old', wait);
  expect(filesHolding(service.data, 'zq7k')).toEqual([]);
  expect(await given()).toMatchObject([{ kind: 'brief', text: null }]);
});

test.each([
  [{}, 'text: is missing'],
  [{ text: 7 }, 'text: must be text'],
  [{ text: 'x'.repeat(100_001) }, 'text: must have at most 100,000 characters'],
  [{ text: 'x', project: '' }, 'project: must not be empty'],
  [{ text: 'x', scope: 'all' }, 'scope: must be one of'],
  [{ text: 'x', colour: 1 }, 'body: has no field "colour"'],
])('a fault in a request is told in plain words: %#', async (body, words) => {
  expect((await service.call('POST', 'words/facts', body)).body.detail).toContain(words);
});
