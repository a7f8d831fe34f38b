import { eq } from 'drizzle-orm';
import type { EntryHead } from '../../archive/entries.ts';
import { entryContent } from '../../archive/ranking-reads.ts';
import { entries } from '../../archive/tables.ts';
import { quoted, quotedItems, withoutSpeaker } from '../../context/summary/sections.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Steps } from '../../support/time-slices.ts';
import { messagesOf, type Plan, rulesOf, type SessionPlan } from './plan.ts';

/** A summary may shorten a fact or pin that it carries, so it is known by its start. */
const START_LENGTH = 60;
/** Fewer letters may be alike by chance. */
const LEAST_LINE_LENGTH = 16;

/** Letters and digits alone, since a quote may be cut short or set differently. */
function wordsOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

/** Those of `texts` that occur in one of the session's deleted messages. */
export function* quotesOf({ db }: Plan, part: SessionPlan, texts: string[]): Steps<Set<string>> {
  const quotes = new Set<string>();
  const sought = [...new Set(texts)].map((text) => ({ text, words: wordsOf(text) })).filter(({ words }) => words);
  for (const { key } of sought.length > 0 ? messagesOf(part) : []) {
    const said = wordsOf(textsIn(JSON.parse(entryContent(db, key))).join(' '));
    for (const { text, words } of sought) if (said.includes(words)) quotes.add(text);
    yield;
  }
  return quotes;
}

/** Gives a summary's text, and the texts that other tables keep for it. */
function summaryReader({ db, tables }: Plan, sessionKey: number): (summary: EntryHead) => string[] {
  const kept = rulesOf(tables).flatMap((rules) => rules.summaryTexts?.(db, sessionKey) ?? []);
  return ({ key, id }) => [
    JSON.parse(entryContent(db, key)),
    ...kept.flatMap(({ summaryId, texts }) => (summaryId === id ? texts : [])),
  ];
}

/** Takes the summaries that contain a line of a deleted message, as they do if it was once pinned. */
export function* takeSummariesQuoting(plan: Plan, part: SessionPlan, summaries: EntryHead[]): Steps {
  if (summaries.length === 0) return;
  const read = summaryReader(plan, part.session.key);
  const lines = summaries.map((summary) =>
    read(summary)
      .flatMap((text) => text.split('\n'))
      .map(withoutSpeaker)
      .filter((line) => wordsOf(line).length >= LEAST_LINE_LENGTH),
  );
  const quotes = yield* quotesOf(plan, part, lines.flat());
  plan.take(summaries.filter((_, index) => lines[index]?.some((line) => quotes.has(line))));
}

/** A fact's wording or a pin, which summaries may carry. */
export interface Carried {
  text: string;
  mayBeIn(summary: EntryHead): boolean;
  /** It counts only as an item of a list, which is how a compaction carries it, and not in the middle of prose. */
  asItem?: boolean;
}

/** The returned test takes a text and its `wordsOf`. */
function carrierTest({ text: whole, asItem }: Carried): (text: string, words: string) => boolean {
  const start = wordsOf(whole).slice(0, START_LENGTH);
  const exact = whole.trim();
  if (!start)
    return (text) =>
      exact !== '' &&
      (asItem ? text.includes(quoted(exact)) || quotedItems(text).includes(exact) : text.includes(exact));
  if (!asItem)
    return (text, words) => (start.length < LEAST_LINE_LENGTH ? text.includes(exact) : words.includes(start));
  const isIt = (item: string): boolean =>
    item === start || item.startsWith(start.length < START_LENGTH ? `${start} reason ` : start);
  // A text that is kept beside a summary is an item by itself.
  return (text, words) => words.includes(start) && [text, ...quotedItems(text)].map(wordsOf).some(isIt);
}

/** Takes the summaries that carry one of the texts, in any session. */
export function takeSummariesCarrying(plan: Plan, carried: Carried[]): void {
  if (carried.length === 0) return;
  const sought = carried.map((each) => ({ ...each, isIn: carrierTest(each) }));
  const remaining = plan.find(eq(entries.kind, 'summary')).filter((summary) => !plan.has(summary));
  for (const [sessionKey, summaries] of groupBy(remaining, (summary) => summary.sessionKey)) {
    let read: ReturnType<typeof summaryReader> | undefined;
    for (const summary of summaries) {
      const possible = sought.filter(({ mayBeIn }) => mayBeIn(summary));
      if (possible.length === 0) continue;
      read ??= summaryReader(plan, sessionKey);
      const texts = read(summary).map((text) => ({ text, words: wordsOf(text) }));
      if (texts.some(({ text, words }) => possible.some(({ isIn }) => isIn(text, words)))) plan.take([summary]);
    }
  }
}
