import { safeCut } from '../../support/text.ts';
import type { CountText } from '../tokens/counter.ts';

/** The greatest length up to `most` that fits. It grows from below, so a huge text is never counted whole. */
function longestFitting(most: number, fits: (length: number) => boolean): number {
  let low = 0;
  let high = Math.min(most, 512);
  while (fits(high)) {
    if (high === most) return most;
    [low, high] = [high, Math.min(most, high * 2)];
  }
  // The last few characters are not worth more counting.
  while (high - low > 1 + low / 50) {
    const middle = Math.floor((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** As much of the text's start as fits. */
export function headWithin(text: string, tokens: number, count: CountText): string {
  const head = (length: number): string => text.slice(0, safeCut(text, length));
  return head(longestFitting(text.length, (length) => count(head(length)) <= tokens));
}

/** The text if it fits, or else its start and its end. */
export function endsWithin(text: string, tokens: number, count: CountText): string {
  const ends = (length: number): string => {
    if (length === text.length) return text;
    const head = text.slice(0, safeCut(text, Math.ceil(length * 0.6)));
    return `${head}\n[…]\n${text.slice(safeCut(text, text.length - Math.floor(length * 0.4)))}`;
  };
  return ends(longestFitting(text.length, (length) => count(ends(length)) <= tokens));
}
