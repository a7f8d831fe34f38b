import { Problem } from '../../support/problem.ts';
import { withoutWhiteSpace } from '../../support/text.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { shareIn, topicWords, wordingKey } from '../../text/words.ts';

/** The words as `text` has them, whatever letter case and spacing they were typed with. */
function exactWords(text: string, words: string): string | undefined {
  if (text.includes(words)) return words;
  const fold = (word: string): string => word.toLowerCase().replace(/[‘’]/g, "'");
  let folded = '';
  const places: number[] = [];
  for (const { 0: character, index } of text.matchAll(/\S/g)) {
    folded += fold(character).charAt(0);
    places.push(index);
  }
  const wanted = words.replace(/\s/g, '').replace(/./g, (character) => fold(character).charAt(0));
  const start = folded.indexOf(wanted);
  return start < 0 ? undefined : text.slice(places[start], Number(places[start + wanted.length - 1]) + 1);
}

function closestAmong(sentences: string[], words: string): string | undefined {
  const topic = topicWords(words);
  const [best] = sentences
    .map((text) => ({ text, share: shareIn(topic, topicWords(text)) }))
    .sort((a, b) => b.share - a.share);
  return best?.share ? best.text : undefined;
}

/** The sentence that shares most with `words`. Undefined when there are several and none shares anything. */
function closestSentence(text: string, words: string): string | undefined {
  const sentences = sentencesOf(text);
  if (sentences.length < 2 && !text.trim().includes('\n')) return text.trim() || undefined;
  return closestAmong(
    sentences.map((sentence) => sentence.text),
    words,
  );
}

/** The part of its source message that a fact stands for. */
export function sourceQuote(message: string, fact: string): string | undefined {
  return exactWords(message, fact) ?? closestSentence(message, fact);
}

/** Whether the message holds the fact's very words. */
export function isSaidIn(message: string, fact: string): boolean {
  return exactWords(message, fact) !== undefined;
}

/**
 * The parts of an earlier wording that a later one overturns. A sentence that is only left out still holds, so each
 * new sentence overturns just the old one closest to it. A wording that shares nothing with the old one overturns it all.
 */
export function overturnedParts(earlier: string, later: string): string[] {
  const textsOf = (text: string): string[] => sentencesOf(text).map((sentence) => sentence.text);
  const [before, after] = [textsOf(earlier), textsOf(later)];
  const [wasSaid, isSaid] = [new Set(before.map(wordingKey)), new Set(after.map(wordingKey))];
  const dropped = before.filter((sentence) => !isSaid.has(wordingKey(sentence)));
  const added = after.filter((sentence) => !wasSaid.has(wordingKey(sentence)));
  const sharesSentences = dropped.length < before.length;
  const overturned = new Set(added.flatMap((sentence) => closestAmong(dropped, sentence) ?? []));
  if (!sharesSentences && (overturned.size === 0 || overturned.size === before.length)) return [earlier];
  return [...overturned];
}

/** Refuses a correction that says what it corrects. Letter case counts, since it may be all that was wrong with a name. */
export function requireChange(wrong: string, correction: string): void {
  const bare = (text: string): string => withoutWhiteSpace(text).replace(/[.!,;。]{1,5}$/, '');
  if (bare(wrong) !== bare(correction)) return;
  throw new Problem(422, 'text: these are the words that it is to correct. Write what is true instead.');
}

/** The part of a message or summary that a correction replaces. One slip must not void the rules said beside it. */
export function outdatedQuote(text: string, correction: string, quote: string | undefined): string {
  const found = quote === undefined ? closestSentence(text, correction) : exactWords(text, quote);
  if (found) requireChange(found, correction);
  if (found) return found;
  throw new Problem(
    422,
    quote === undefined
      ? 'corrects.quote: the correction shares no word with what it corrects. Quote the words that no longer hold.'
      : 'corrects.quote: these words are not in what it corrects. Copy them from there.',
  );
}
