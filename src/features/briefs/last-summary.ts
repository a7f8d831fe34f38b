import type { Database } from '../../archive/database.ts';
import { entryHead } from '../../archive/entries.ts';
import { marksOnHashes } from '../../archive/outdated.ts';
import { listSummaries } from '../../archive/summaries.ts';
import { currentCorrection } from '../../archive/summary-corrections.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { blankCodeBlocks } from '../../text/fences.ts';
import { linesOf } from '../../text/sentences.ts';
import { anyOf, plain, wordingKey } from '../../text/words.ts';
import { summaryBodyStart } from '../../transcripts/summary-body.ts';
import { GAP } from '../facts/apply-corrections.ts';

export interface LastSummary {
  id: string;
  text: string;
  /** The position of the last message that it covers. */
  coversTo: number;
}

/** A summary's sections, by how much whoever carries on needs them. */
export interface SummaryParts {
  /** Pending tasks and the next step. They come last in most summaries, where a cut from the end would lose them. */
  open: string[];
  /** What the work is for. Of a summary without such a section, all that is not open. */
  goal: string[];
  rest: string[];
}

const HEADING = /^(?:#{1,4} +(?:\d+\. +)?|\d+\. +|(?=\*\*))\**([^\n:：*]{2,50})(?:\**[:：]|\**\s*$)|^<(\w{2,30})>\s*$/;
const OPEN = anyOf(
  'pending|next|remain\\w*|to-?dos?|open|in progress|blocked|task_state|current_plan',
  '待办|下一步|未完成|进行中',
);
const GOAL = anyOf('goals?|intent|objectives?|overall_goal', '目标');
const NOTHING = /^\W*(?:none|n\/a|nothing|no (?:explicit |other |further )?(?:pending|next))\b[^\n]*$/i;

/** As corrected, and without outdated words. */
export function lastSummary(db: Database, session: SessionRow): LastSummary | undefined {
  const summary = listSummaries(db, session.key).findLast(({ content }) => content !== '""');
  if (!summary) return undefined;
  const { hash } = currentCorrection(db, session.key, summary.id)?.entry ?? summary;
  const whole: string = JSON.parse(summary.content);
  const text = marksOnHashes(db, session.spaceKey, [hash]).reduce<string>(
    (rest, { quote }) => (quote ? rest.replaceAll(quote, GAP) : rest),
    whole.slice(summaryBodyStart(whole)),
  );
  return { id: summary.id, text, coversTo: entryHead(db, summary.coversTo)?.position ?? 0 };
}

export function summaryParts(text: string): SummaryParts {
  const headings = linesOf(blankCodeBlocks(text)).flatMap(({ text: line, start }) => {
    const [mark, title, tag] = HEADING.exec(line) ?? [];
    return mark ? { title: plain(title ?? tag ?? ''), start, bodyStart: start + mark.length } : [];
  });
  const sections = [{ title: '', start: 0, bodyStart: 0 }, ...headings].map(({ title, start, bodyStart }, index) => {
    const end = headings[index]?.start;
    const lines = text
      .slice(start, end)
      .trim()
      .replace(/^(?:#+|\d+\.) +/, '');
    const body = text.slice(bodyStart, end).trim();
    return { title, body, text: lines.replace(/\n\s*\n/g, '\n').replace(/^ {3}/gm, '') };
  });
  const said = sections.filter(({ text, body }) => text && !NOTHING.test(body));
  const open = said.filter(({ title, body }) => body && OPEN.test(title));
  const goal = said.filter(({ title, body }) => body && GOAL.test(title) && !OPEN.test(title));
  const textsOf = (parts: typeof said): string[] => parts.map((part) => part.text);
  const taken = new Set([...open, ...goal]);
  const others = textsOf(said.filter((part) => !taken.has(part))).join('\n');
  const rest = others ? [others] : [];
  return goal.length > 0
    ? { open: textsOf(open), goal: textsOf(goal), rest }
    : { open: textsOf(open), goal: rest, rest: [] };
}

/** Returns a test of whether a summary has some words. A paraphrase does not count, since it may have changed them. */
export function quotedIn(summary: string): (words: string) => boolean {
  const text = plain(summary);
  return (words) => text.includes(wordingKey(words));
}
