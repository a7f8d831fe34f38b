import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { assistant, filesHolding, scratchFolder, sharedService, user } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';

const watched = scratchFolder();
const service = sharedService({ entailer: 'none', watch: [watched], watchSpace: 'watched' });
const clientOf = (space: string) => createClient({ url: service.url, space });
const day = (index: number) => `2021-03-0${index + 1}`;
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 50 });

async function said(space: string) {
  const client = clientOf(space);
  const texts = [];
  for await (const { id } of client.iterateSessions()) {
    const { messages } = (await service.call('GET', `${space}/sessions/${id}`)).body;
    texts.push(...(messages ?? []).map(({ content }) => content));
  }
  return texts.sort();
}

const line = (sessionId: string, content: string, index: number, cwd = '/work/a') =>
  jsonl({
    ...{ type: 'user', uuid: `u${index}`, parentUuid: index ? `u${index - 1}` : null, sessionId, cwd },
    ...{ timestamp: `${day(index)}T12:00:00Z`, message: { content } },
  });
const files = {
  'a log': (texts, id) => texts.map((text, index) => line(id, text, index)).join(''),
  'a chat without ids': (texts) =>
    JSON.stringify(
      texts.map((text, index) => (index % 2 ? assistant : user)(text, { createdAt: `${day(index)}T12:00:00Z` })),
    ),
};

describe.each(Object.entries(files))('%s', (format, file) => {
  test.each(['message', 'session', 'project', 'range', 'space'])(
    'does not bring back a %s until that is lifted',
    async (kind) => {
      const space = `${kind}${format.length}`;
      const client = clientOf(space);
      const load = async (texts, id = 'one', name = id) =>
        (await service.call('POST', `${space}/imports?name=/${name}.json&project=/work/a`, file(texts, id))).body;
      await load(['a', 'b', 'c']);
      const [{ id: sessionId }] = (await client.listSessions()).sessions;
      const { id } = await client.forget(
        {
          message: { sessionId, messageId: (await client.getSession(sessionId)).messages[1].id },
          session: { sessionId },
          project: { project: '/work/a' },
          range: { since: day(1), until: day(1), timeZone: 'UTC' },
          space: { everything: true },
        }[kind],
      );
      expect(await load(['a', 'b', 'c'])).toMatchObject({
        messages: 0,
        warnings: [expect.stringContaining('deleted')],
      });
      expect(await load(['a', 'b', 'c'], 'one', 'copy')).toMatchObject({ messages: 0 });
      await load(['a', 'b', 'c', 'd']);
      await load(['x', 'y'], 'two');
      expect((await said(space)).join('')).toBe(kind === 'message' || kind === 'range' ? 'acdxy' : 'xy');
      await client.liftDeletion(id);
      await load(['a', 'b', 'c', 'd']);
      expect((await said(space)).join('')).toBe('abcdxy');
    },
  );
});

test('a watched log goes on without a deleted message, and stops with its session', async () => {
  const client = clientOf('watched');
  const path = join(watched, 'zqname7x.jsonl');
  writeFileSync(path, files['a log'](['a', 'b'], 'log'));
  await eventually(() => said('watched')).toEqual(['a', 'b']);
  await client.forget({ sessionId: 'log', messageId: 'u1' });
  appendFileSync(path, line('log', 'c', 2));
  await eventually(() => said('watched')).toEqual(['a', 'c']);
  await client.forget({ sessionId: 'log' });
  appendFileSync(path, line('log', 'd', 3));
  writeFileSync(join(watched, 'next.jsonl'), line('next', 'x', 0));
  await eventually(() => said('watched')).toEqual(['x']);
  await eventually(async () => (await service.call('GET', 'watched/sync')).body).toMatchObject({
    pending: 0,
    problemCount: 0,
  });
  await client.forget({ project: 'none' }, { wait: true });
  expect(filesHolding(service.data, 'zqname7x')).toEqual([]);
  for (const { id } of (await client.listDeletions()).deletions) await client.liftDeletion(id);
  await eventually(() => said('watched')).toEqual(['a', 'b', 'c', 'd', 'x']);
}, 90_000);

test('a PUT writes a deleted session anew, and leaves out a deleted message', async () => {
  const client = clientOf('put');
  const put = (...texts) => client.putSession('s', { messages: texts.map((text) => user(text)) });
  await put('a', 'b');
  await client.deleteSession('s');
  await put('a', 'b');
  const { messages } = await put('a', 'b, edited');
  expect((await client.forget({ sessionId: 's', messageId: messages[1].id })).counts.messages).toBe(2);
  expect(await put('a', 'b, edited', 'c')).toMatchObject({ messageCount: 2 });
  expect(await said('put')).toEqual(['a', 'c']);
});

test('copies in forks are named, and taken on request', async () => {
  const client = clientOf('forks');
  for (const id of ['one', 'fork']) await service.call('POST', 'forks/imports', files['a log'](['a', 'b'], id));
  await client.putSession('unrelated', { messages: [user('b')] });
  const target = { sessionId: 'one', messageId: 'u1' };
  expect((await client.forget({ ...target, dryRun: true })).copies).toEqual([{ sessionId: 'fork', messages: 1 }]);
  expect(await client.forget({ ...target, copies: true })).toMatchObject({ counts: { messages: 2 }, copies: [] });
  expect(await said('forks')).toEqual(['a', 'a', 'b']);
});

test('an unclear request deletes nothing', async () => {
  await clientOf('unclear').putSession('s', { messages: [user('a')] });
  for (const [path, body, status] of [
    ['', {}, 422],
    ['', { sessionId: 's', dryrun: true }, 422],
    ['', { sessionId: 's', everything: true }, 422],
    ['', { messageId: 'm' }, 422],
    ['', { project: ' ' }, 422],
    ['', { since: day(2), until: day(1) }, 422],
    ['', { sessionId: 's', messageId: 'm' }, 404],
    ['?dryRun=true', { everything: true }, 422],
  ]) {
    expect((await service.call('POST', `unclear/deletions${path}`, body)).status).toBe(status);
  }
  expect((await service.call('DELETE', 'unclear/sessions/s?dryRun=true')).status).toBe(422);
  expect(await said('unclear')).toEqual(['a']);
});

test('any deletes take what they name, and nothing else in any space', async () => {
  const all = [0, 1, 2].flatMap((session) =>
    [0, 1, 2, 3].map((index) => ({ session, index, text: `${session}.${index}` })),
  );
  const load = async (space: string) => {
    for (const session of [0, 1, 2]) {
      const lines = all
        .filter((each) => each.session === session)
        .map(({ text, index }) => line(`s${session}`, text, index, `/work/p${session % 2}`));
      await service.call('POST', `${space}/imports`, lines.join(''));
    }
  };
  const choice = fc.tuple(fc.constantFrom('message', 'session', 'project', 'range'), fc.nat(2), fc.nat(3));
  let runs = 0;
  await load('bystander');
  await fc.assert(
    fc.asyncProperty(fc.array(choice, { minLength: 1, maxLength: 3 }), async (choices) => {
      const space = `run${++runs}`;
      let left = all;
      await load(space);
      for (const [kind, a, b] of choices) {
        const [target, goes] = {
          message: [{ sessionId: `s${a}`, messageId: `u${b}` }, ({ session, index }) => session === a && index === b],
          session: [{ sessionId: `s${a}` }, ({ session }) => session === a],
          project: [{ project: `p${a}` }, ({ session }) => session % 2 === a],
          range: [{ since: day(a), until: day(a + b), timeZone: 'UTC' }, ({ index }) => index >= a && index <= a + b],
        }[kind];
        const { body } = await service.call('POST', `${space}/deletions`, target);
        expect(body.counts?.messages ?? 0).toBe(left.filter(goes).length);
        left = left.filter((each) => !goes(each));
      }
      await load(space);
      expect(await said(space)).toEqual(left.map(({ text }) => text));
      expect((await service.call('GET', `${space}/status`)).body.messages).toBe(left.length);
    }),
    { seed: 7, numRuns: 10 },
  );
  expect(await said('bystander')).toEqual(all.map(({ text }) => text));
}, 90_000);
