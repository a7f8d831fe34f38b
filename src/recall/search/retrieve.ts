import type { PassageMatch } from '../index/passage-rows.ts';
import { filterSql, type SearchFilter } from './filter.ts';
import type { Query } from './query.ts';
import { nearRange } from './time-nearness.ts';

export type Match = (filter: string | undefined, limit: number) => Promise<PassageMatch[]>;

export interface Retrieved {
  matches: PassageMatch[];
  /** What a passage must score to be among the best at all. Undefined when every passage that matches is here. */
  cutOff?: number;
}

const MAX_ROUNDS = 4;

/** One long message, or copies of one, can fill a page of matches. The search then goes on without them. */
async function gather(match: Match, filter: SearchFilter, limit: number, wanted: number): Promise<Retrieved> {
  const matches: PassageMatch[] = [];
  let cutOff: number | undefined;
  for (let round = 0, found: number[] = []; round < MAX_ROUNDS && found.length < wanted; round++) {
    const page = await match(filterSql({ ...filter, excludedWordings: found }), limit);
    matches.push(...page);
    if (page.length < limit) return { matches };
    cutOff = Math.min(...page.map(({ score }) => score));
    found = [...new Set(matches.map(({ wording }) => wording))];
  }
  return { matches, cutOff };
}

/** The best passages overall and, if the query names a time, also the best from around that time. */
export async function retrieve(
  match: Match,
  query: Query,
  filter: SearchFilter,
  { hits, passages }: { hits: number; passages: number },
): Promise<Retrieved> {
  const limit = Math.max(passages, hits * 2);
  const near = query.time && nearRange(query.time, filter);
  const [overall, timely] = await Promise.all([
    gather(match, filter, limit, hits * 1.5),
    near && gather(match, { ...filter, ...near }, limit / 2, hits),
  ]);
  return { ...overall, matches: [...overall.matches, ...(timely?.matches ?? [])] };
}
