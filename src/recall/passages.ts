import type { EntryRow } from '../archive/tables.ts';
import { type Range, splitText } from '../text/split-text.ts';
import { termsOf } from '../text/terms.ts';
import { joinText, messageText } from '../transcripts/message-text.ts';

export const PASSAGE_SIZE = 600;
const TOOL_PASSAGE_SIZE = 1500;
const MAX_TOOL_PASSAGES = 24;

export interface EntryText {
  text: string;
  /** Speech ends here, and tool text follows. */
  speechLength: number;
}

export function entryText(entry: Pick<EntryRow, 'role' | 'content'>): EntryText {
  const parts = messageText({ role: entry.role, content: JSON.parse(entry.content) });
  return { text: joinText(parts), speechLength: parts.speech.length };
}

/** Only speech is embedded: tool text is looked for by its exact words, and is most of an agent's log. */
export function speechPassages({ text, speechLength }: EntryText): Range[] {
  return splitText(text, PASSAGE_SIZE, { start: 0, end: speechLength });
}

/**
 * A dump takes few rows however large it is, and each of its words is indexed once, where it first occurs.
 * So any line of it can be found, while its repeats neither grow the index nor raise its score.
 */
function toolPassages({ text, speechLength }: EntryText): (Range & { terms: string[] })[] {
  const size = Math.max(TOOL_PASSAGE_SIZE, Math.ceil((text.length - speechLength) / MAX_TOOL_PASSAGES));
  const isDump = size > TOOL_PASSAGE_SIZE;
  const seen = new Set<string>();
  return splitText(text, size, { start: speechLength, end: text.length }).map((range) => {
    if (!isDump) seen.clear();
    const terms = termsOf(text.slice(range.start, range.end)).filter((term) => !seen.has(term) && seen.add(term));
    return { ...range, terms };
  });
}

export function keywordPassages(entry: EntryText): (Range & { terms: string[] })[] {
  const speech = speechPassages(entry).map((range) => {
    const text = entry.text.slice(range.start, range.end);
    return { terms: termsOf(text), ...range };
  });
  return [...speech, ...toolPassages(entry)].filter((passage) => passage.terms.length > 0);
}

/** What a model reads: "I" means little without the speaker. */
export function withSpeaker(name: string | null, text: string): string {
  return name ? `${name}: ${text}` : text;
}
