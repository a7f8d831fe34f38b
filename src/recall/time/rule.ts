import type { DateTime } from 'luxon';
import type { Span } from './span.ts';

export type Groups = Record<string, string | undefined>;

/** One way of naming a time. Every repetition in a pattern is bounded, so a scan is linear. */
export interface Rule {
  pattern: RegExp;
  read: (groups: Groups, now: DateTime) => Span | undefined;
  /** The words have other meanings ("May", "2022"), so they count only after a word like "in". */
  needsCue?: boolean;
}

/** A pattern in which a space stands for a short run of white space. */
export function spaced(source: string, flags = 'i'): RegExp {
  return new RegExp(source.replaceAll(' ?', '\\s{0,4}').replaceAll(' ', '\\s{1,4}'), flags);
}

/** A rule for whole words that are no part of a path, a file name, a version or an identifier. */
export function wordRule(source: string, read: Rule['read'], needsCue = false): Rule {
  const start = String.raw`\b(?<![/\\#@$=]|\w[.:-](?<!\bmid-))`;
  const end = String.raw`(?![\w/\\@(=%]|[.-]\w)`;
  return { pattern: spaced(`${start}(?:${source})${end}`, 'gi'), read, needsCue };
}

/** A rule for scripts written without spaces. */
export function gluedRule(source: string, read: Rule['read']): Rule {
  const start = String.raw`(?<![/\\_]|\d(?=\d)|\d\.(?=\d))`;
  return { pattern: spaced(String.raw`${start}(?:${source})(?![/\\_]|\.[a-z])`, 'gi'), read };
}

/** The words of a table as alternatives, longest first. */
export function anyOf(table: object): string {
  return Object.keys(table)
    .sort((a, b) => b.length - a.length)
    .join('|');
}

/** A table from groups of words, separated by spaces, to what they mean. */
export function lexicon<const T>(...entries: [words: string, meaning: T][]): Record<string, T> {
  return Object.fromEntries(entries.flatMap(([words, meaning]) => words.split(' ').map((word) => [word, meaning])));
}
