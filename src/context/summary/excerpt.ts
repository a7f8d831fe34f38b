import { shorten } from '../../support/text.ts';
import { PLEASANTRY } from '../../transcripts/statements/passing-cues.ts';
import { type Sentence, sentencesOf } from '../../transcripts/statements/sentences.ts';
import { anyOf, plain, shareIn, spokenLength, topicWords } from '../../transcripts/statements/words.ts';

const FILLER = anyOf(
  `^(?:sure|certainly|absolutely|of course|great|perfect|excellent|good|you'?re (?:absolutely )?(?:right|welcome))(?=[!.,]| question)|let me know|feel free|hope this|happy to|by following these|let'?s (?:break|go through|walk|dive)|here(?:'s| is| are) (?:an?|some|how|the)`,
  '当然可以|没问题|不客气|希望.{0,12}帮|随时',
);
const OUTCOME = anyOf(
  'done|fixed|added|created|implemented|removed|merged|pushed|committed|pass(?:es|ed|ing)?|fail(?:s|ed|ing)|found|next|remaining|recommend|because|result|answer|therefore',
  '完成|修复|通过|失败|建议|因为|结论|下一步',
);

function salience(sentence: Sentence, index: number, topic: ReadonlySet<string>): number {
  const words = plain(sentence.text);
  const about = topicWords(sentence.text);
  const form = (sentence.setting === 'heading' ? -1 : 0) + (/[:：]\**$/.test(words) ? -1 : 0);
  const isFiller = FILLER.test(words) || PLEASANTRY.test(words);
  const substance = Math.min(1, about.size / 6) + (/\d|`/.test(words) ? 0.3 : 0) + (OUTCOME.test(words) ? 0.6 : 0);
  return 1.2 / (1 + index / 2) + form + substance + 2 * shareIn(topic, about) - (isFiller ? 2 : 0);
}

/** At most `length`, by `spokenLength`. */
export function clip(text: string, length: number): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return shorten(line, Math.floor((length * line.length) / Math.max(1, spokenLength(line))));
}

/** The sentences that say the most, in their order, on one line of about `length`. "…" stands for the others. */
export function excerpt(
  text: string,
  length: number,
  { topic, skips }: { topic: ReadonlySet<string>; skips: (sentence: string) => boolean },
): string {
  const sentences = sentencesOf(text);
  const ranked = sentences
    .map((sentence, index) => ({ text: sentence.text, index, salience: salience(sentence, index, topic) }))
    .filter((sentence) => !skips(sentence.text))
    .sort((a, b) => b.salience - a.salience);
  const taken: typeof ranked = [];
  let left = length;
  for (const sentence of ranked) {
    if (taken.length > 0 && (spokenLength(sentence.text) > left || sentence.salience < 0)) continue;
    taken.push({ ...sentence, text: clip(sentence.text, length) });
    left -= spokenLength(sentence.text);
  }
  return taken
    .sort((a, b) => a.index - b.index)
    .map(({ text, index }, at) => {
      const before = taken[at - 1];
      if (!before) return text;
      if (before.index + 1 < index) return ` … ${text}`;
      return /[.!?:。！？：]\**$/.test(before.text) ? ` ${text}` : `; ${text}`;
    })
    .join('');
}
