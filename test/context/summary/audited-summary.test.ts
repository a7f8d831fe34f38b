import { expect, test } from 'vitest';
import type { Checker, Summariser } from '../../../src/context/summary/types.ts';
import { writeSummary } from '../../../src/context/summary/write-summary.ts';
import { tokensOf } from '../../support/mock-turn.ts';
import { conversation, summaryRequest } from './summary-request.ts';

const WRONG = 'Table t3 had 99 rows.';
const evidence = [{ messageId: 'm3', quote: 'its 21 rows' }];
const never = () => new Promise<never>(() => {});

/** It gives these replies in turn, and then no answer. */
function saying(...replies: string[]) {
  const prompts: string[] = [];
  const generate: Summariser['generate'] = async ({ prompt }) => ({
    text: replies[prompts.push(prompt) - 1] ?? (await never()),
    isComplete: true,
  });
  return { contextWindow: 100_000, generate, prompts };
}

const checker: Checker = {
  seconds: 60,
  async check(_originals, text) {
    const start = text.indexOf(WRONG);
    const contradicted = start < 0 ? [] : [{ text: WRONG, start, end: start + WRONG.length, evidence }];
    return { claims: 2, contradicted, checks: ['exact'], usedModels: false, isComplete: true };
  },
};
const draft = `- Tables were copied.\n- ${WRONG}`;

test('a contradicted claim is retried once, with the finding', async () => {
  const summariser = saying(draft, 'Table t3 had 21 rows.');
  const { text, audit, segments } = await writeSummary(summaryRequest({ summariser, checker }));
  expect(summariser.prompts[1]).toMatch(/99 rows.*its 21 rows/);
  expect(text).toContain('Table t3 had 21 rows.');
  expect(audit).toMatchObject({ claims: 2, complete: true, retried: [{ text: WRONG, evidence }], removed: [] });
  const again = await writeSummary(summaryRequest({ summariser, checker, segments }));
  expect(again).toMatchObject({ text, audit: { claims: 0, complete: true } });
});

test.each([
  ['repeats it', [draft, draft], 60],
  ['fails', [draft, ''], 60],
  ['is late', [draft], 0.2],
])('it is removed when the retry %s', async (_, replies, seconds) => {
  const summariser = saying(...replies);
  const summary = await writeSummary(summaryRequest({ summariser, checker: { ...checker, seconds } }));
  expect(summariser.prompts).toHaveLength(2);
  expect(summary).toMatchObject({
    segments: [{ text: '- Tables were copied.' }],
    audit: { removed: [{ text: WRONG }] },
  });
  expect(summary.text).not.toContain('99');
});

test('extracts stand in when nothing is left', async () => {
  const summary = await writeSummary(summaryRequest({ summariser: saying(WRONG, WRONG), checker }));
  expect(summary).toMatchObject({
    writtenBy: 'extractive',
    segments: [],
    failure: expect.stringContaining('contradicted'),
  });
});

test('a checker that never answers holds nothing up, and the next compaction checks that text', async () => {
  const summariser = saying(draft, 'Tables were copied.');
  const late = await writeSummary(summaryRequest({ summariser, checker: { seconds: 0.05, check: never } }));
  expect(late).toMatchObject({ writtenBy: 'model', audit: { complete: false, checks: [] } });
  const next = await writeSummary(summaryRequest({ summariser, checker, segments: late.segments }));
  expect(next.text).not.toContain(WRONG);
});

test.each([undefined, saying('Tables were copied.')])(
  'instructions that had no room are put back',
  async (summariser) => {
    const rules = Array.from({ length: 60 }, (_, n) => ({
      id: `r${n}`,
      role: 'user' as const,
      content: `Never touch the table ledger_${n} without a backup.`,
    }));
    const { text, audit, dropped } = await writeSummary(
      summaryRequest({ covered: [...conversation(6), ...rules], tokens: 700, summariser }),
    );
    expect(audit.putBack.length).toBeGreaterThan(3);
    for (const back of audit.putBack) expect(text).toContain(back.text);
    for (const back of audit.putBack) expect(dropped).not.toContainEqual(expect.objectContaining(back));
    expect(tokensOf(text)).toBeLessThanOrEqual(700);
  },
);

test('what a model wrote from outdated words is written again without them', async () => {
  const summariser = saying('The target is PG.', 'The target is not named.');
  const { segments } = await writeSummary(summaryRequest({ summariser }));
  const outdated = [{ text: 'Move the billing service to Postgres.', messageId: 'm0' }];
  const facts = { keep: [{ text: 'Move it to MySQL.' }], outdated, revision: '1' };
  const second = await writeSummary(summaryRequest({ summariser, segments, facts }));
  expect(summariser.prompts[1] + second.text).not.toMatch(/Postgres|PG/);
  expect(second.text).toContain('Move it to MySQL.');
  expect((await writeSummary(summaryRequest({ summariser, segments: second.segments, facts }))).text).toBe(second.text);
});
