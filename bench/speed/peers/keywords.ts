import { stopWords } from '../product-internals.ts';

export function keywordsOf(query: string): string[] {
  return [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))].filter((word) => !stopWords.has(word));
}
