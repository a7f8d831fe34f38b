import { withoutMemory } from '../../transcripts/memory-wrapper.ts';
import { awaitKeywords } from '../search/await-keywords.ts';
import type { SearchDeps } from '../search/query-models.ts';
import { recall } from '../search/recall.ts';
import { type Filters, type Hit, recallRequestSchema } from '../search/schemas.ts';
import type { BriefItem } from './schemas.ts';

const QUERY = { length: 400, hits: 8 };

/** Nobody asked for these, so a hit must be close to the work in meaning or in words, and be speech. */
function isWorthOffering({ role, kind, explanation }: Hit): boolean {
  const isClose = (explanation?.similarity ?? 0) >= 0.6 || (explanation?.coverage ?? 0) >= 0.6;
  return isClose && role !== 'tool' && kind !== 'summary';
}

/** A query that quotes a message finds it exactly, which lowers every other score. So the match is judged too. */
function isRelevant({ score, explanation }: Hit): boolean {
  return score >= 0.3 || Math.max(explanation?.similarity ?? 0, explanation?.coverage ?? 0) >= 0.4;
}

function toItem({ kind, messageId: id, sessionId: session, role, name, text, outdated }: Hit): BriefItem[] {
  const sessionId = session ?? null;
  // The correction is a hit of its own.
  if (outdated?.some(({ quote }) => quote === undefined || !text.includes(quote))) return [];
  const holding = (outdated ?? [])
    .reduce((rest, { quote = '' }) => rest.replaceAll(quote, ''), withoutMemory(text))
    .trim();
  return holding
    ? [{ section: 'history', text: holding, source: { kind, id, sessionId, role: role ?? undefined, name } }]
    : [];
}

interface HistorySearch {
  space: string;
  spaceKey: number;
  queries: string[];
  filters: Filters;
  /** The one query is the caller's own question. */
  isFocused: boolean;
}

/** Each query's best hit, then each one's second, and so on. */
export async function relevantHistory(
  deps: SearchDeps,
  { space, spaceKey, queries, filters, isFocused }: HistorySearch,
  warnings: Set<string>,
): Promise<BriefItem[]> {
  if (!spaceKey || queries.length === 0) return [];
  // After a crash the last writes may not be indexed yet.
  for (const warning of await awaitKeywords(deps, spaceKey)) warnings.add(warning);
  const lists: Hit[][] = [];
  for (const query of queries) {
    const request = {
      query: query.trim().slice(0, QUERY.length),
      limit: QUERY.hits,
      explain: true,
      ...filters,
    };
    const result = await recall(deps, space, recallRequestSchema.parse(request));
    for (const warning of result.warnings ?? []) warnings.add(warning);
    lists.push(result.hits.filter(isFocused ? isRelevant : isWorthOffering));
  }
  return Array.from({ length: QUERY.hits }, (_, place) => lists.flatMap((hits) => hits[place] ?? []))
    .flat()
    .flatMap(toItem);
}
