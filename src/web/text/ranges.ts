import { safeCut } from '../../support/text.ts';
import { UNSPACED_LETTER, unitsOf } from '../../text/scripts.ts';
import { fold, termsOf } from '../../text/terms.ts';

export interface Range {
  start: number;
  end: number;
  /** The one to scroll to. */
  isAnchor?: true;
}

/** Finds what to highlight in a text: in order, and without overlaps. */
export type Finder = (text: string) => Range[];

const WORD = new RegExp(
  String.raw`(${UNSPACED_LETTER}+)|[[\p{L}\p{N}\p{M}\u00ad\u200c\u200d]--${UNSPACED_LETTER}]+`,
  'gv',
);

/** The words that the index knows by one of these terms, so "retries" is marked for "retry". */
export function findTerms(terms: string[]): Finder {
  const wanted = new Set(terms);
  return (text) => {
    const ranges: Range[] = [];
    for (const { 0: word, 1: unspaced, index } of text.matchAll(WORD)) {
      const units = unspaced ? unitsOf(word) : [word];
      let end = index;
      for (const [at, unit] of units.entries()) {
        const start = end;
        end += unit.length;
        const own = unspaced
          ? [unit, (units[at - 1] ?? '') + unit, unit + (units[at + 1] ?? '')].map(fold)
          : termsOf(word);
        if (!own.some((term) => wanted.has(term))) continue;
        const last = ranges.at(-1);
        if (last?.end === start) last.end = end;
        else ranges.push({ start, end });
      }
    }
    return ranges;
  };
}

const LANDMARK_LENGTH = 120;

/** A short stretch of a hit by which its place in the whole text is found: around a term, on the line with the most. */
export function landmarkOf(passage: string, terms: string[]): string {
  const find = findTerms(terms);
  const [best] = passage
    .split(/\n|…/)
    .map((line) => line.trim())
    .map((line) => {
      const ranges = find(line);
      const words = new Set(ranges.map(({ start, end }) => line.slice(start, end).toLowerCase()));
      return { line, ranges, weight: [...words].join('').length + Math.min(line.length, LANDMARK_LENGTH) / 1000 };
    })
    .sort((a, b) => b.weight - a.weight);
  const longest = best?.ranges.toSorted((a, b) => b.end - b.start - (a.end - a.start))[0];
  const start = Math.max(0, (longest?.start ?? 0) - LANDMARK_LENGTH / 3);
  return best?.line.slice(safeCut(best.line, start), safeCut(best.line, start + LANDMARK_LENGTH)) ?? '';
}

/** The terms, with the first one in the landmark as the anchor. A match by meaning has none, so the landmark is marked. */
export function findPassage(terms: string[], landmark = ''): Finder {
  const find = findTerms(terms);
  return (text) => {
    const ranges = find(text);
    const start = landmark ? text.indexOf(landmark) : -1;
    if (start < 0) return ranges;
    const end = start + landmark.length;
    const inside = ranges.find((range) => range.end > start && range.start < end);
    if (!inside) return [...ranges, { start, end, isAnchor: true as const }].sort((a, b) => a.start - b.start);
    inside.isAnchor = true;
    return ranges;
  };
}

/** The highlight to scroll to within an element. */
export const ANCHORS = ['mark[data-anchor]', 'mark'];

/** A quote may run over several parts of a message. Then each of its lines is looked for. */
export function findQuote(quote: string): Finder {
  return (text) => {
    const pieces = text.includes(quote) ? [quote] : quote.split('\n').filter((line) => line.trim().length > 3);
    const ranges: Range[] = [];
    for (const piece of pieces) {
      const start = text.indexOf(piece, ranges.at(-1)?.end);
      if (start >= 0) ranges.push({ start, end: start + piece.length });
    }
    return ranges;
  };
}

export interface Piece extends Range {
  /** The index of the range that it lies in. */
  within?: number;
}

/** Cuts a stretch at the edges of the ranges. The pieces cover it exactly. */
export function cutAt(ranges: Range[], { start, end }: Range): Piece[] {
  const pieces: Piece[] = [];
  let at = start;
  for (const [within, range] of ranges.entries()) {
    const inside = { start: Math.max(at, range.start), end: Math.min(end, range.end), within };
    if (inside.start >= inside.end) continue;
    if (at < inside.start) pieces.push({ start: at, end: inside.start });
    pieces.push(inside);
    at = inside.end;
  }
  return at < end ? [...pieces, { start: at, end }] : pieces;
}
