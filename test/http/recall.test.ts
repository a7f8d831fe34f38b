import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { beforeAll, expect, test } from 'vitest';
import { assistant, sharedService, user } from '../support/service.ts';

const service = sharedService();
const recall = async (body, space = 'main') => (await service.call('POST', `${space}/recall`, body)).body;
const ids = async (body, space = 'main') => (await recall(body, space)).hits.map((hit) => hit.messageId);
const put = (path, messages, more = {}) => service.call('PUT', `${path}?wait=true`, { messages, ...more });

beforeAll(async () => {
  const noise = Array.from({ length: 300 }, (_, n) => assistant(`deploy step ${n}`, { createdAt: '2026-05-01' }));
  await put('main/sessions/noise', noise, { project: '/srv/other' });
  await put(
    'main/sessions/chat',
    [
      user('Which team chat should we host ourselves?', { id: 'ask', createdAt: '2026-01-05T23:30:00Z' }),
      assistant('Mattermost is the easiest to run.', { id: 'answer' }),
      user('Good. We will think about how to deploy it some other day.', { id: 'later', name: "Zoë O'Neil" }),
      user('My puppy keeps chewing the sofa.', { id: 'puppy' }),
    ],
    { project: '/srv/chat-ops', title: 'Chat' },
  );
  await service.call('POST', 'main/sessions/chat/summaries?wait=true', { id: 'sum', text: 'They put off a deploy.' });
});

test('a hit names its source', async () => {
  expect((await recall({ query: 'that thing about Mattermost' })).hits[0]).toMatchObject({
    kind: 'message',
    sessionId: 'chat',
    messageId: 'answer',
    role: 'assistant',
    text: 'Mattermost is the easiest to run.',
    createdAt: '2026-01-05T23:30:00.000Z',
    title: 'Chat',
  });
});

test('a paraphrase that shares no word finds the message', async () => {
  expect((await ids({ query: 'dog destroying furniture' }))[0]).toBe('puppy');
});

test.each([
  [{ sessionId: 'chat', kind: 'message' }, 'later'],
  [{ project: 'chat-ops', kind: ['message'] }, 'later'],
  [{ project: '/srv/chat-ops/', kind: 'message' }, 'later'],
  [{ role: 'user' }, 'later'],
  [{ speaker: "zoe o'neil" }, 'later'],
  [{ until: '2026-01-05', kind: 'message' }, 'later'],
  [{ since: '2026-01-06', until: '2026-01-06', timeZone: 'Asia/Tokyo', kind: 'message' }, 'later'],
  [{ kind: 'summary' }, 'sum'],
])('the filter %j applies before the best are cut', async (filter, expected) => {
  expect(await ids({ query: 'deploy', limit: 1, ...filter })).toEqual([expected]);
});

test.each([{ source: 'codex' }, { project: 'chat' }, { speaker: "' or 1=1 --" }, { since: '2027-01-01' }])(
  'the filter %j matches nothing',
  async (filter) => expect(await recall({ query: 'deploy', ...filter })).toEqual({ hits: [] }),
);

test('nothing crosses spaces', async () => {
  await put('other/sessions/chat', [user('Nothing of note', { id: 'own' })]);
  expect(await ids({ query: 'Mattermost' }, 'other')).toEqual(['own']);
  expect(await recall({ query: 'Mattermost' }, 'unwritten')).toEqual({ hits: [] });
});

test('a hit brings its neighbours', async () => {
  const [hit] = (await recall({ query: 'Mattermost', neighbors: 2, limit: 1 })).hits;
  expect([hit.before, hit.after].map((side) => side.map((near) => near.messageId))).toEqual([
    ['ask'],
    ['later', 'puppy'],
  ]);
});

test('maxTokens bounds the reply', async () => {
  for (const maxTokens of [10, 40, 70, 100, 150, 300, 900]) {
    const reply = await recall({ query: 'Mattermost', neighbors: 3, maxTokens });
    expect(countTokens(JSON.stringify(reply))).toBeLessThanOrEqual(maxTokens);
    expect(reply.truncated).toBe(true);
    if (maxTokens >= 100) expect(reply.hits[0].messageId).toBe('answer');
  }
});

test('any part of a long message is found, and it does not crowd out the rest', async () => {
  const filler = (n) => `Invoice ${n} was filed by the accounts office under the usual heading, as invoices are. `;
  const text = Array.from({ length: 900 }, (_, n) => (n === 700 ? '\n\nThe violin needs new strings.\n\n' : filler(n)));
  await put('long/sessions/a', [user(text.join(''), { id: 'long' })]);
  await put('long/sessions/b', [user('I lost an invoice on the bus while looking out at the rain', { id: 'short' })]);
  const [hit] = (await recall({ query: 'violin' }, 'long')).hits;
  expect(hit.text).toContain('The violin needs new strings.');
  expect(hit.text.length).toBeLessThan(1000);
  expect((await ids({ query: 'invoice filed accounts office' }, 'long')).sort()).toEqual(['long', 'short']);
});

test('a huge tool dump is findable by any of its lines, in few rows and one hit', async () => {
  const line = (n) => (n === 31_000 ? 'FATAL: EADDRINUSE in src/net/listen.ts' : `INFO worker heartbeat ok tick=${n}`);
  const dump = Array.from({ length: 50_000 }, (_, n) => line(n)).join('\n');
  await put('dump/sessions/s', [
    { id: 'dump', role: 'tool', content: dump },
    user('Is the heartbeat ok?', { id: 'ask' }),
  ]);
  const { passages } = (await service.call('GET', 'dump/status')).body;
  expect(passages.keywords).toBeLessThan(40);
  expect(passages.vectors).toBe(1);
  const [hit] = (await recall({ query: 'EADDRINUSE' }, 'dump')).hits;
  expect(hit).toMatchObject({ messageId: 'dump', role: 'tool', text: expect.stringContaining('src/net/listen.ts') });
  expect(hit.text.length).toBeLessThan(1000);
  expect(await ids({ query: 'heartbeat' }, 'dump')).toEqual(['ask', 'dump']);
});

test('no query text is a syntax error', async () => {
  const syntax = fc.constantFrom(
    '"',
    "'",
    '(',
    ')',
    '*',
    '-',
    ':',
    ' AND ',
    ' NEAR ',
    '\\',
    '%',
    '\0',
    '\ud800',
    'the',
  );
  const query = fc.array(fc.oneof(syntax, fc.string({ unit: 'grapheme' }))).map((parts) => `${parts.join('')}?`);
  await fc.assert(
    fc.asyncProperty(query, async (text) => {
      expect(await recall({ query: text })).toMatchObject({ hits: expect.any(Array) });
    }),
    { seed: 1, numRuns: 60 },
  );
});
