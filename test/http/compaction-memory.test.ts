import { expect, test } from 'vitest';
import { chat } from '../support/conversations.ts';
import type { Json } from '../support/provider-rules.ts';
import { assistant, sharedService, user } from '../support/service.ts';

const service = sharedService({ entailer: 'none' });
const get = async (path: string) => (await service.call('GET', path)).body;
const prepare = async (space: string, messages: Json[]) =>
  (await service.call('POST', `${space}/sessions/s/context`, { format: 'openai', contextWindow: 4000, messages })).body;
const OLD = 'The staging database is on port 5432.';
const start = [
  user(`Migrate the billing tables for me. ${OLD}`, { id: 'task' }),
  assistant('Gladly.'),
  ...chat(20, 100),
];
const longer = (rounds: number) => [...start, ...chat(14 * rounds, 100, 20)];

test('a fact is carried, and a correction rewrites the summary in force once', async () => {
  await service.call('POST', 'facts/facts', { text: 'Sign every commit.', kind: 'instruction' });
  const first = await prepare('facts', start);
  expect(first.compaction.summary).toContain('- Sign every commit.');
  expect(first.compaction.summary).toContain(OLD);
  const text = 'The staging database is on port 6543.';
  await service.call('POST', 'facts/facts', {
    text,
    corrects: { sessionId: 's', messageId: first.compaction.firstMessageId },
  });
  for (const [messages, compacted] of [
    [start, true],
    [start, false],
    [longer(1), true],
  ] as const) {
    const next = await prepare('facts', messages);
    expect(next.compacted).toBe(compacted);
    expect(next.messages[0].content).toContain(text);
    expect(next.messages[0].content).toContain('Migrate the billing tables for me.');
    expect(JSON.stringify(next.messages)).not.toContain('5432');
  }
});

test('a corrected summary is shown as it is, and later compactions keep the change', async () => {
  const { compaction } = await prepare('corrected', start);
  const text = compaction.summary.replaceAll(OLD, 'Staging has moved to Aurora.');
  expect(
    (await service.call('POST', `corrected/sessions/s/summaries/${compaction.id}/corrections`, { text })).status,
  ).toBe(200);
  const next = await prepare('corrected', start);
  expect(next).toMatchObject({ compacted: false, compaction: { id: compaction.id, summary: text, corrected: true } });
  expect(next.messages[0].content).toBe(text);
  expect((await get('corrected/sessions/s/context')).compaction).toEqual(next.compaction);
  await service.call('POST', 'corrected/facts', { text: 'Sign every commit.', kind: 'instruction' });
  for (const messages of [start, longer(1), longer(2)]) {
    const later = await prepare('corrected', messages);
    expect(later.compacted).toBe(true);
    expect(later.messages[0].content).toContain('Staging has moved to Aurora.');
    expect(later.messages[0].content).not.toContain('5432');
  }
});

test('each compaction saves a checkpoint, and no other turn does', async () => {
  const count = async () => (await get('points/checkpoints/s/history')).checkpoints?.length ?? 0;
  await prepare('points', start.slice(0, 4));
  expect(await count()).toBe(0);
  await prepare('points', start);
  await service.call('POST', 'points/facts', { text: 'Sign every commit.', kind: 'instruction' });
  await prepare('points', [...start, ...chat(5, 100, 20)]);
  expect(await count()).toBe(1);
  expect((await service.call('POST', 'points/sessions/s/context/compact')).status).toBe(200);
  expect(await count()).toBe(2);
});
