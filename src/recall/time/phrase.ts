import type { DateTime } from 'luxon';
import { type Mention, wordsAfter, wordsBefore } from './mentions.ts';
import { anyOf, lexicon, spaced } from './rule.ts';

/** A time as read in its sentence. `from` to `to` was understood; `cutFrom` to `cutTo` goes with it. */
export interface Phrase {
  from: number;
  to: number;
  cutFrom: number;
  cutTo: number;
  since: number;
  until: number;
  vague?: boolean;
}

const OPEN_ENDS = lexicon(
  ['since 以来 以來 至今 以降 부터', 'since'],
  ['after 之后 之後 以后 以後 이후', 'after'],
  ['before prior 之前 以前 이전', 'before'],
  ['until till as up 截至 截止 为止 為止 まで 까지', 'until'],
);
const OPEN_BEFORE = spaced(
  String.raw`(?:\b(?=(?<word>[a-z]{2,6}))(?:since|after|before|prior to|until|till|as of|up to) (?:the )?|(?<glued>截至|截止)到?)$`,
);
const OPEN_AFTER = spaced(`^ ?(?![a-z])(?<glued>${anyOf(OPEN_ENDS)})`);
const PREPOSITION = spaced(
  String.raw`(?:\b(?:(?:back )?(?:in|on)|at|during|over|within|throughout|from|around|for|of|by) )?(?:\bthe )?(?:自?[从從]|(?<![现現正存实實])在)?$`,
);
const PARTICLE = /^(?:['’]s\b|[的のに]|에(?!서))/;
/** Habits and the future. */
const NOT_PAST = spaced(
  String.raw`(?:\b(?:every|each|next|coming|upcoming) (?:other )?|[每毎][个個年]?的?|매주 ?|매년 ?)$`,
);
const CUE = spaced(
  String.raw`(?:\b(?:in|during|throughout|since|until|till|as of|month of) (?:the )?|\b(?:in|during|over) the )$`,
);
/** Enough of a cue only at the end of a clause: "before May?", but not "before May left". */
const WEAK_CUE = spaced(String.raw`\b(?<!(?:named|look|looks|looked|looking) )(?:before|after|prior to) (?:the )?$`);
const CLAUSE_END = spaced('^ ?(?:[,.;?!]|$)');

function isCued(text: string, mention: Mention): boolean {
  if (wordsBefore(text, mention, CUE)) return true;
  // "On 2 May" and "from 2022" are times, but "on May" and "from May" may be about a person.
  if (/\d/.test(text.charAt(mention.from)) && wordsBefore(text, mention, /\b(?:on|from)\s+$/)) return true;
  return Boolean(wordsBefore(text, mention, WEAK_CUE) && wordsAfter(text, mention, CLAUSE_END));
}

/** Reads a mention with its preposition. Gives nothing for what is no time, or is still to come. */
export function readPhrase(text: string, mention: Mention, now: () => DateTime): Phrase | undefined {
  if (wordsBefore(text, mention, NOT_PAST) || (mention.needsCue && !isCued(text, mention))) return undefined;
  const span = mention.read(now());
  if (!span) return undefined;
  const before = wordsBefore(text, mention, OPEN_BEFORE);
  const after = wordsAfter(text, mention, OPEN_AFTER);
  const word = before?.groups?.word ?? (before ?? after)?.groups?.glued ?? '';
  const [start, end, present] = [+span.start, +span.end, +now()];
  const [since, until] = (
    {
      within: [start, end],
      since: [start, present],
      after: [end + 1, present],
      before: [0, start - 1],
      until: [0, end],
    } as const
  )[OPEN_ENDS[word] ?? 'within'];
  if (!(start <= present && since <= until)) return undefined;
  const from = mention.from - (before?.[0].length ?? 0);
  const to = mention.to + (after?.[0].length ?? 0);
  const whole = { ...mention, from, to };
  const cutFrom = from - (wordsBefore(text, whole, PREPOSITION)?.[0].length ?? 0);
  return {
    from,
    to,
    cutFrom,
    cutTo: to + (wordsAfter(text, whole, PARTICLE)?.[0].length ?? 0),
    since,
    until,
    vague: span.vague,
  };
}
