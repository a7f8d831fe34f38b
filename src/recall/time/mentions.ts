import type { DateTime } from 'luxon';
import { CJK_DATES } from './cjk-dates.ts';
import { CJK_RELATIVE } from './cjk-relative.ts';
import { ENGLISH_DATES } from './english-dates.ts';
import { ENGLISH_RELATIVE } from './english-relative.ts';
import type { Span } from './span.ts';

/** Words of a query that may name a time. `to` is exclusive. */
export interface Mention {
  from: number;
  to: number;
  needsCue: boolean;
  read: (now: DateTime) => Span | undefined;
}

const ENGLISH = [...ENGLISH_DATES, ...ENGLISH_RELATIVE];
const EVERY_LANGUAGE = [...ENGLISH, ...CJK_DATES, ...CJK_RELATIVE];

/** The mentions in lower-case text, in order. Of two that overlap, the earlier and longer stays. */
export function findMentions(text: string): Mention[] {
  const found: Mention[] = [];
  for (const { pattern, read, needsCue = false } of /[\u3040-\ud7af]/.test(text) ? EVERY_LANGUAGE : ENGLISH) {
    // Not matchAll, which copies the pattern on every call.
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const groups = match.groups ?? {};
      found.push({ from: match.index, to: pattern.lastIndex, needsCue, read: (now) => read(groups, now) });
    }
  }
  found.sort((a, b) => a.from - b.from || b.to - a.to || Number(a.needsCue) - Number(b.needsCue));
  const kept: Mention[] = [];
  for (const mention of found) if (mention.from >= (kept.at(-1)?.to ?? 0)) kept.push(mention);
  return kept;
}

/** How far a word can be from the mention it belongs to. */
const REACH = 48;

/** Matches a pattern that ends in `$` against the words just before a mention. */
export function wordsBefore(text: string, { from }: Mention, pattern: RegExp): RegExpExecArray | null {
  return pattern.exec(text.slice(Math.max(0, from - REACH), from));
}

/** Matches a pattern that starts with `^` against the words just after a mention. */
export function wordsAfter(text: string, { to }: Mention, pattern: RegExp): RegExpExecArray | null {
  return pattern.exec(text.slice(to, to + REACH));
}
