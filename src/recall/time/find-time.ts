import { DateTime } from 'luxon';
import { findMentions } from './mentions.ts';
import { withModifiers } from './modifiers.ts';
import { type Phrase, readPhrase } from './phrase.ts';
import { joinRanges } from './ranges.ts';

export interface QueryTime {
  /** The words understood. */
  text: string;
  /** Epoch milliseconds, both inclusive. */
  since: number;
  until: number;
  /** The query without those words and their leading preposition. */
  rest: string;
}

/** Text with more times than this is a pasted log or table, not a question about one time. */
const MAX_MENTIONS = 32;

/** Lower case, ASCII digits and no code spans, with every character in its place. */
function readable(query: string): string {
  return query
    .replace(/```[\s\S]*?```|`[^`]*`/g, (code) => '`'.repeat(code.length))
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .replace(/[０-９]/g, (digit) => digit.normalize('NFKC'));
}

function without(query: string, phrases: Phrase[]): string {
  const kept = phrases.map(({ cutFrom }, index) => query.slice(phrases[index - 1]?.cutTo ?? 0, cutFrom));
  return [...kept, query.slice(phrases.at(-1)?.cutTo)]
    .join(' ')
    .replace(/\s+/g, ' ')
    .replace(/ (?=[,.;?!，。？！](?!\w))/g, '')
    .replace(/^[ ,，]+/, '')
    .trim();
}

/** The past time that a query asks about. Several expressions give the span that covers them all. */
export function findTime(query: string, reference: { now: number; timeZone: string }): QueryTime | undefined {
  const text = readable(query);
  // Most queries name no time, and need not pay for the time zone.
  let clock: DateTime | undefined;
  const now = (): DateTime => (clock ??= DateTime.fromMillis(reference.now, { zone: reference.timeZone }));
  const found = findMentions(text);
  if (found.length > MAX_MENTIONS) return undefined;
  const mentions = found.map((mention) => withModifiers(text, mention));
  // A modifier can take in the mention before it: "the Friday before 3 May".
  const separate = mentions.filter(({ from }, index) => from < (mentions[index + 1]?.from ?? Infinity));
  const all = joinRanges(text, separate).flatMap((mention) => readPhrase(text, mention, now) ?? []);
  const definite = all.filter(({ vague }) => !vague);
  const phrases = definite.length > 0 ? definite : all;
  if (phrases.length === 0) return undefined;
  return {
    text: phrases.map(({ from, to }) => query.slice(from, to)).join(', '),
    since: phrases.reduce((least, { since }) => Math.min(least, since), Infinity),
    until: phrases.reduce((most, { until }) => Math.max(most, until), -Infinity),
    rest: without(query, phrases),
  };
}
