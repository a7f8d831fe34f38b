import { once } from 'node:events';
import { request } from 'node:http';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { messageEncoder } from '../../src/archive/encode-message.ts';
import { liveHeads } from '../../src/archive/entries.ts';
import { SessionWriter } from '../../src/archive/session-writer.ts';
import { writeSummary } from '../../src/context/summary/write-summary.ts';
import { composeBrief } from '../../src/features/briefs/compose-brief.ts';
import { workInSession } from '../../src/features/briefs/find-work.ts';
import { summarise } from '../../src/features/live-context/summary-job.ts';
import { splitMessages } from '../../src/http/split-messages.ts';
import { Jobs } from '../../src/store/jobs.ts';
import { requireSession } from '../../src/store/store.ts';
import { atOnce } from '../../src/support/time-slices.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { assistant, sharedService, user } from '../support/service.ts';
import { storeOf } from '../support/store-of.ts';

const service = sharedService();
const json = { 'content-type': 'application/json' };
// Tool results are not embedded, which keeps these tests cheap.
const line = (content: string, more = {}) => ({ role: 'tool', content, ...more });
const lines = (count: number, word = 'Line') => Array.from({ length: count }, (_, index) => line(`${word} ${index}.`));
const put = (id: string, messages: object[]) => service.call('PUT', `long/sessions/${id}`, { messages });
const append = (id: string, messages: object[]) => service.call('POST', `long/sessions/${id}/messages`, { messages });

async function contents(id: string) {
  const { body } = await service.call('GET', `long/sessions/${id}?limit=5000`);
  expect(body.messageCount).toBe(body.messages.length);
  return body.messages.map(({ content }) => content);
}

test('a body that is split reads as the whole does, valid or not', () => {
  const item = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom('"],', '\\', { messages: [1, 2] }));
  const damage = fc.option(fc.tuple(fc.nat(), fc.constantFrom('', ',', ']', '}', '[', '"')), { freq: 2 });
  const attempt = (read: () => unknown) => {
    try {
      return read();
    } catch {
      return 'invalid';
    }
  };
  const name = fc.constantFrom('messages', 'm\\u0065ssages');
  const property = fc.property(
    fc.array(item, { minLength: 1 }),
    fc.nat(700),
    name,
    damage,
    (items, length, key, hit) => {
      const list = JSON.stringify(Array.from({ length }, (_, index) => items[index % items.length]));
      let text = `{"title":"messages","other":[1,2],"${key}":${list},"last":{"messages":[3]}}`;
      if (hit) text = text.slice(0, hit[0] % text.length) + hit[1] + text.slice((hit[0] % text.length) + 1);
      const bytes = Buffer.from(text);
      const split = attempt(() => {
        const { start, batches } = atOnce(splitMessages(bytes));
        if (!hit) expect(batches.length).toBe(length > 200 ? Math.ceil(length / 200) : 0);
        const messages = batches.flatMap((batch) => JSON.parse(`[${batch}]`));
        return batches.length > 0 ? { ...JSON.parse(start), messages } : JSON.parse(start);
      });
      expect(split).toEqual(attempt(() => JSON.parse(bytes.toString())));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a long write is checked whole before anything is stored', async () => {
  const good = JSON.stringify(lines(400)).slice(1, -1);
  const named = JSON.stringify(line('Named.', { id: 'x' }));
  for (const [list, status, detail] of [
    [`${good},{"role":"robot","content":"Hi."}`, 422, 'messages.400.role'],
    [`${named},${good},${named}`, 422, 'messages.401.id'],
    [`${good},`, 400, 'not valid JSON'],
    [`${good},{"role":}`, 400, 'not valid JSON'],
  ]) {
    for (const [method, path] of [
      ['PUT', ''],
      ['POST', '/messages'],
    ]) {
      const { body } = await service.call(method, `long/sessions/bad${path}`, `{"messages":[${list}]}`, json);
      expect(body).toMatchObject({ status, detail: expect.stringContaining(detail) });
    }
  }
  expect((await service.call('GET', 'long/sessions/bad')).status).toBe(404);
});

test('a PUT in batches gives the conversation that one whole write gives', async () => {
  const store = storeOf(service);
  const run = fc.record({ from: fc.nat(3), length: fc.constantFrom(1, 150, 450), isEdited: fc.boolean() });
  const versions = fc.array(fc.uniqueArray(run, { selector: ({ from }) => from, maxLength: 3 }), {
    minLength: 3,
    maxLength: 3,
  });
  for (const [number, history] of fc.sample(versions, { seed: 4, numRuns: 4 }).entries()) {
    const [sliced, whole] = [`sliced-${number}`, `whole-${number}`];
    const sessionOf = (id: string) => requireSession(store, { space: 'long', id });
    const headsOf = (id: string) => liveHeads(store.db, sessionOf(id).key).map(({ id, hash }) => [id, hash]);
    await put(whole, []);
    for (const runs of history) {
      const messages = runs.flatMap(({ from, length, isEdited }) =>
        lines(length, isEdited ? 'Edited' : 'Line').map((message, index) => ({ ...message, id: `${from}-${index}` })),
      );
      await put(sliced, messages);
      const writer = new SessionWriter(store.db, sessionOf(whole), 'replace', 0);
      store.db.$client
        .transaction(() => {
          writer.write(messages.map(messageEncoder()));
          writer.finish();
        })
        .immediate();
      expect(headsOf(sliced)).toEqual(headsOf(whole));
      expect(await contents(sliced)).toEqual(messages.map(({ content }) => content));
    }
  }
});

test('long writes to one session do not interleave', async () => {
  const [first, second] = [lines(1200, 'First'), lines(1200, 'Second')];
  const texts = (...lists: object[][]) => lists.flat().map(({ content }) => content);
  await Promise.all([append('shared', first), append('shared', second)]);
  expect([texts(first, second), texts(second, first)]).toContainEqual(await contents('shared'));
  await put('shared', [...lines(700, 'Before'), ...first]);
  expect(await contents('shared')).toEqual(texts(lines(700, 'Before'), first));
});

test('a long append that is sent again carries on where it broke off', async () => {
  const messages = lines(500);
  await append('retried', [line('Earlier.')]);
  await append('retried', messages.slice(0, 400));
  const { body } = await append('retried', messages);
  expect(body).toMatchObject({ added: 100, messageCount: 501 });
  expect((await append('retried', messages)).body).toMatchObject({ added: 0, messageIds: body.messageIds });
  expect(await contents('retried')).toEqual(['Earlier.', ...messages.map(({ content }) => content)]);
});

test('a worker gives the brief and the summary that the service would', async () => {
  const messages = Array.from({ length: 60 }, (_, index) => [
    user(`Check crate ${index} for damp. Never stack crate ${index} on the rope.`, { id: `u${index}` }),
    assistant(`Crate ${index} is dry.`, { id: `a${index}` }),
  ]).flat();
  await put('jobs', messages);
  const store = storeOf(service);
  const jobs = new Jobs(store.db);
  onTestFinished(() => jobs.close());

  const work = workInSession(store, requireSession(store, { space: 'long', id: 'jobs' }));
  const order = { work, checkpoint: null, request: { maxTokens: 900, question: 'Where?' }, projectRules: [] };
  const source = { kind: 'message', id: 'x', sessionId: 'other' };
  const search = async ([query]) => [{ section: 'history', text: `${query} In the cellar.`, source }];
  const brief = await jobs.run(composeBrief, { isLarge: true }, order, search);
  expect(brief.text).toContain('Where? In the cellar.');
  expect(brief).toEqual(await jobs.run(composeBrief, { isLarge: false }, order, search));

  const found = { claims: 1, contradicted: [], checks: ['numbers'], usedModels: false, isComplete: true };
  const checker = { seconds: 60, check: async () => found };
  const answers = async () => ({ text: 'The crates were dry.', isComplete: true });
  const refuses = () => Promise.reject(Object.assign(new Error('No.'), { statusCode: 429 }));
  for (const generate of [undefined, answers, refuses]) {
    const summariser = generate && { contextWindow: 8000, generate };
    const request = {
      covered: messages,
      later: [],
      segments: [],
      pins: [],
      tokens: 900,
      count: countTokens,
      summariser,
      checker,
    };
    expect(await summarise({ jobs }, 'compaction', request, 'o200k_base')).toEqual(await writeSummary(request));
  }
});

test('a body of many megabytes is stored whole, and one that breaks off stores nothing', async () => {
  const messages = Array.from({ length: 50 }, (_, at) => ({ role: 'tool', content: `${at} ${'é '.repeat(35_000)}` }));
  const body = Buffer.from(JSON.stringify({ messages }));
  const headers = { 'content-type': 'application/json', 'content-length': body.length };
  const broken = request(`${service.url}/v1/spaces/huge/sessions/broken`, { method: 'PUT', headers });
  broken.write(body.subarray(0, -10), () => broken.destroy());
  await once(broken, 'error');

  await service.call('PUT', 'huge/sessions/whole', { messages });
  expect((await service.call('GET', 'huge/sessions/whole')).body.messages).toMatchObject(messages);
  expect((await service.call('GET', 'huge/sessions/broken')).status).toBe(404);
});
