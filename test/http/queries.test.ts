import { beforeAll, expect, test } from 'vitest';
import { assistant, sharedService, user } from '../support/service.ts';

const service = sharedService();
const recall = async (space, body) => (await service.call('POST', `${space}/recall`, body)).body;
const texts = async (space, body) => (await recall(space, body)).hits.map((hit) => hit.text);
const put = (path, messages) => service.call('PUT', `${path}?wait=true`, { messages });

/** A Thursday. */
const now = '2026-06-18T12:00:00Z';
const diary = {
  march: ['2026-03-10T09:00:00Z', 'The dentist said I need a crown on the molar.'],
  lastWeek: ['2026-06-10T09:00:00Z', 'The dentist said my gums look much better.'],
  tuesday: ['2026-06-16T09:00:00Z', 'Please rename the billing tables in staging.'],
  tuesdayLate: ['2026-06-16T20:00:00Z', 'Help me plan a birthday dinner for eight.'],
  yesterday: ['2026-06-17T09:00:00Z', 'The dentist moved my appointment again.'],
};
const lookAlikes = [
  [
    'DEC-0054',
    'We settled on the queue in DEC-0054.',
    ['DEC-0055 replaces DEC-0045, DEC 0054 notes aside.', 'See DEC-00541.'],
  ],
  [
    'apply_secrets',
    'The deploy calls apply_secrets last.',
    ['Apply the secrets.', 'apply_secrets_v2 failed', 'apply secrets'],
  ],
  ['parseHttpDate', 'There is an old bug in parseHttpDate.', ['Parse the HTTP date', 'parseHttpDateTime is new']],
  [
    '2026.4.10',
    'Upgraded the gateway to 2026.4.10 at last.',
    ['Version 2026.4.1', '2026.10.4 is out', '2026.4.10.2 hotfix'],
  ],
  [
    'claude -p',
    'The nightly job pipes it into claude -p for review.',
    ['Claude, Claude!', 'claude -c resumes', 'claude -print'],
  ],
  [
    'src/net/listen.ts',
    'Edit /srv/app/src/net/listen.ts first, then build.',
    ['src/net/listen.test.ts', 'src/listen/net.ts'],
  ],
  ['成语接龙', '今天玩成语接龙游戏', ['我在学成语', '接下来吃龙虾']],
  ['itgc', '重跑gen-itgc后', ['gen-docs 已完成']],
  ['猫', '我养了一只猫很可爱', ['我养了一条狗']],
  ['서울', '다음 달에 서울에서 만나요', ['부산에 갑니다']],
  ['タワー', '東京タワーへ行きたい', ['京都へ行く']],
  ['CREME BRULEE', 'The crème brûlée was the best part.', ['Cream of leek soup']],
] as const;

beforeAll(async () => {
  for (const [id, [createdAt, text]] of Object.entries(diary)) {
    await put(`diary/sessions/${id}`, [user(text, { createdAt }), assistant('Noted.')]);
  }
  await put(
    'names/sessions/exact',
    lookAlikes.map(([, text]) => assistant(text)),
  );
  await put(
    'names/sessions/alike',
    lookAlikes.flatMap(([, , others]) => others.map((text) => user(text))),
  );
});

test.each([
  ['what did the dentist say last week', 'lastWeek'],
  ['dentist yesterday', 'yesterday'],
  ['What did the dentist say in March?', 'march'],
  ['上周 dentist', 'lastWeek'],
])('"%s" prefers that time, and does not hide the rest', async (query, expected) => {
  const found = await texts('diary', { query, now });
  expect(found[0]).toBe(diary[expected][1]);
  expect(found.filter((text) => text.includes('dentist'))).toHaveLength(3);
});

test('the reply says which range it understood, in the time zone given', async () => {
  expect((await recall('diary', { query: '昨天的牙医', now, timeZone: 'Asia/Shanghai' })).timeRange).toEqual({
    text: '昨天',
    since: '2026-06-16T16:00:00.000Z',
    until: '2026-06-17T15:59:59.999Z',
  });
});

test('an explicit filter is strict, whatever the query says', async () => {
  const found = await texts('diary', { query: 'dentist yesterday', now, until: '2026-04-01', role: 'user' });
  expect(found).toEqual([diary.march[1]]);
});

test.each(['What did we do on Tuesday?', 'what did we talk about on tuesday', '周二我们聊了什么？'])(
  '"%s" lists that day',
  async (query) => {
    expect(await texts('diary', { query, now })).toEqual([diary.tuesday[1], diary.tuesdayLate[1], 'Noted.']);
  },
);

test.each(lookAlikes)('%s outranks its look-alikes', async (query, expected) => {
  for (const mode of ['fast', 'best']) expect((await texts('names', { query, mode }))[0]).toBe(expected);
});

test('scores compare across queries, so minScore leaves nothing for an unrelated one', async () => {
  for (const mode of ['fast', 'best']) {
    for (const query of ['volcano eruptions in Iceland', 'how do I tune a banjo', '火山爆发']) {
      expect(await texts('diary', { query, mode, minScore: 0.3 })).toEqual([]);
    }
    const { hits } = await recall('diary', { query: 'does my molar need a crown', mode, minScore: 0.3 });
    expect(hits[0].text).toBe(diary.march[1]);
    expect(hits.map((hit) => hit.text)).not.toContain(diary.tuesday[1]);
    expect(hits.map((hit) => hit.score)).toEqual(hits.map((hit) => hit.score).sort((a, b) => b - a));
  }
});

test('copies of a message in forked sessions take one slot', async () => {
  const shared = user('The staging certificate expires on the ninth.');
  for (let fork = 0; fork < 120; fork++) await service.call('PUT', `forks/sessions/${fork}`, { messages: [shared] });
  await put('forks/sessions/other', [user('Who renews each certificate, and where is that written down?')]);
  expect(await texts('forks', { query: 'staging certificate' })).toEqual([
    shared.content,
    expect.stringContaining('renews'),
  ]);
});

test('an answer is found through its question and its speaker, and explain says so', async () => {
  await put('chat/sessions/s', [
    user('Which instrument did you play as a child?', { name: 'Ines' }),
    user('The oboe, for six years.', { name: 'Tomas' }),
    user('Lovely. Shall we order lunch?', { name: 'Ines' }),
    user('Soup for me.', { name: 'Tomas' }),
  ]);
  const { hits } = await recall('chat', { query: 'What instrument did Tomas play?', explain: true, mode: 'best' });
  const { rank, signals } = hits.slice(0, 2).find((hit) => hit.text.includes('oboe')).explanation;
  expect(Object.keys(signals)).toEqual(expect.arrayContaining(['answersMatch', 'speaker', 'reranker']));
  expect(Object.values(signals).reduce((sum, amount) => sum + amount)).toBeCloseTo(rank, 1);
});
