import * as o200k from 'gpt-tokenizer/encoding/o200k_base';
import { lazy } from '../support/lazy.ts';
import { safeCut } from '../support/text.ts';

export type CountText = (text: string) => number;

const SLICE = 4096;
/** Spellings such as `<|endoftext|>` are the user's text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };
/** The tokenizer's cache holds on to the text that each entry came from. */
const CACHED_WORDS = 20_000;
/** Places where the tokenizer splits anyway: after a word, and before a line's first word. */
const SEAM = /(?<=\p{L})[ ,.，。、]|(?<=\n)\p{L}/u;

function sliceEnd(text: string, start: number): number {
  const end = start + SLICE;
  if (end >= text.length) return text.length;
  const seam = text.slice(end, end + 512).search(SEAM);
  return seam === -1 ? safeCut(text, end) : end + seam;
}

/**
 * Merging one unbroken run takes more than linear time, and seconds for a megabyte, so text is counted in slices.
 * A cut at a seam changes nothing; a cut inside a run changes the count by about a token.
 */
function inSlices(encoding: typeof o200k): CountText {
  encoding.setMergeCacheSize(CACHED_WORDS);
  return (text) => {
    let tokens = 0;
    for (let start = 0; start < text.length; ) {
      const end = sliceEnd(text, start);
      tokens += encoding.countTokens(text.slice(start, end), AS_TEXT);
      start = end;
    }
    return tokens;
  };
}

/** Counts in o200k_base, the unit of every budget that names no model. */
export const countTokens = inSlices(o200k);

export const encodings = {
  o200k_base: async () => countTokens,
  cl100k_base: lazy(async () => {
    // In two steps, so that other requests get a turn in between.
    await import('gpt-tokenizer/bpeRanks/cl100k_base');
    return inSlices(await import('gpt-tokenizer/encoding/cl100k_base'));
  }),
};
