import type { Database } from '../../archive/database.ts';
import { liveEntries } from '../../archive/entries.ts';
import type { EntryRow } from '../../archive/schema.ts';
import type { PassageMatch } from '../index/index-reader.ts';
import type { SearchIndex } from '../index/search-index.ts';
import { entryText } from '../text/passages.ts';
import { fold, termsOf } from '../text/terms.ts';
import { excerpt } from './excerpt.ts';
import { filterSql, type SearchFilter } from './filter.ts';

export interface SearchRequest {
  spaceKey: number;
  query: string;
  /** Absent when the model is unavailable. */
  vector: Promise<Float32Array | undefined>;
  filter: SearchFilter;
  limit: number;
}

export interface SearchHit {
  entry: EntryRow;
  text: string;
  score: number;
}

const CANDIDATES = 100;
const MAX_ROUNDS = 4;
const WEIGHTS = { keywords: 0.45, vector: 0.55, phrase: 0.4 };

/** One long message can fill a page of matches by itself, so the search goes on without those already found. */
async function gather(
  request: SearchRequest,
  match: (filter: string | undefined, limit: number) => Promise<PassageMatch[]>,
): Promise<PassageMatch[]> {
  const limit = Math.max(CANDIDATES, request.limit * 2);
  const matches: PassageMatch[] = [];
  for (let round = 0, found: number[] = []; round < MAX_ROUNDS && found.length < request.limit * 2; round++) {
    const page = await match(filterSql({ ...request.filter, excludedEntryKeys: found }), limit);
    matches.push(...page);
    if (page.length < limit) break;
    found = [...new Set(matches.map(({ entryKey }) => entryKey))];
  }
  return matches;
}

export async function search(db: Database, index: SearchIndex, request: SearchRequest): Promise<SearchHit[]> {
  const { spaceKey, query, limit } = request;
  const terms = [...new Set(termsOf(query))];
  const [byKeyword, byVector] = await Promise.all([
    gather(request, (filter, limit) =>
      index.reader.matchKeywords(terms, { table: index.tableOf(spaceKey, 'keywords'), filter, limit }),
    ),
    gather(request, async (filter, limit) => {
      const vector = await request.vector;
      return vector
        ? index.reader.matchVector(vector, { table: index.tableOf(spaceKey, 'vectors'), filter, limit })
        : [];
    }),
  ]);

  const passages = new Map<string, PassageMatch>();
  const add = (match: PassageMatch, score: number): void => {
    const id = `${match.entryKey}:${match.start}`;
    passages.set(id, { ...match, score: score + (passages.get(id)?.score ?? 0) });
  };
  const topKeyword = Math.max(...byKeyword.map(({ score }) => score));
  for (const match of byKeyword) add(match, (WEIGHTS.keywords * match.score) / topKeyword);
  for (const match of byVector) add(match, WEIGHTS.vector * Math.max(0, match.score));

  const best = new Map<number, PassageMatch>();
  for (const passage of [...passages.values()].sort((a, b) => b.score - a.score)) {
    if (!best.has(passage.entryKey) && best.size < limit + 40) best.set(passage.entryKey, passage);
  }
  const phrase = fold(query).trim();
  return liveEntries(db, [...best.keys()])
    .map((entry) => {
      const passage = best.get(entry.key) as PassageMatch;
      const text = excerpt(entryText(entry).text, passage, terms);
      const score = passage.score + (fold(text).includes(phrase) ? WEIGHTS.phrase : 0);
      return { entry, text, score: score / (1 + WEIGHTS.phrase) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}
