import { DateTime } from 'luxon';
import { type Mention, wordsAfter, wordsBefore } from './mentions.ts';
import { spaced } from './rule.ts';
import type { Span } from './span.ts';

const LINK = spaced('^ ?(?:to|through|until|till|[-–—~～到至]|から|부터) ?(?:the )?$');
const AND = spaced('^,? ?(?:and|or|[和与與]) ?(?:the )?$');
const OPENER = spaced(String.raw`(?:\b(?:between|from|in|during) (?:the )?|[从從])$`);
const CLOSER = spaced('^ ?(?:之[间間]|期[间間]|まで|까지)');

/** An end without a year takes it from the other end: "from March to May 2023". */
function readRange(left: Mention, right: Mention, now: DateTime, ordered: boolean): Span | undefined {
  let [first, last] = [left.read(now), right.read(now)];
  if (!first || !last) return undefined;
  if (last.repeats && (ordered || !first.repeats)) {
    last = right.read(first.start.plus({ [last.repeats]: 1 }).minus(1)) ?? last;
  } else if (first.repeats && !last.repeats) first = left.read(last.end) ?? first;
  return {
    start: DateTime.min(first.start, last.start),
    end: DateTime.max(first.end, last.end),
  };
}

function join(text: string, left: Mention, right: Mention): Mention | undefined {
  const between = text.slice(left.to, right.from);
  const linked = LINK.test(between);
  if (!linked && !AND.test(between)) return undefined;
  const opener = wordsBefore(text, left, OPENER)?.[0] ?? '';
  const closer = wordsAfter(text, right, CLOSER)?.[0] ?? '';
  const ordered = linked || opener.startsWith('between') || closer !== '';
  return {
    from: left.from - (ordered ? opener.length : 0),
    to: right.to + closer.length,
    needsCue: left.needsCue && right.needsCue && !(opener && ordered),
    read: (now) => readRange(left, right, now, ordered),
  };
}

/** Joins pairs of mentions: "between X and Y", "from X to Y", "X到Y". */
export function joinRanges(text: string, mentions: Mention[]): Mention[] {
  const joined: Mention[] = [];
  let open: Mention | undefined;
  for (const mention of mentions) {
    const range = open && join(text, open, mention);
    if (range) joined.pop();
    joined.push(range ?? mention);
    open = range ? undefined : mention;
  }
  return joined;
}
