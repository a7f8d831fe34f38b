import { transaction } from '../../archive/database.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { parseQuery } from '../../recall/search/query.ts';
import { search } from '../../recall/search/search.ts';
import { isoTime, readTime } from '../../store/times.ts';
import { awaitKeywords, STILL_INDEXING } from './await-keywords.ts';
import { toSearchFilter } from './filters.ts';
import { periodDigests } from './period-digests.ts';
import { presentHits } from './present-hits.ts';
import type { SearchDeps } from './query-models.ts';
import { meaningMatcher, rerankerFor } from './query-models.ts';
import type { RecallRequest, RecallResult } from './schemas.ts';

/** A longer queue belongs to an import, which no search should wait for. */
const MOST_AWAITED_ENTRIES = 1000;

/** As `recall`, but it does not say that there is nothing while the latest writes are about to be indexed. */
export async function recallUpToDate(deps: SearchDeps, space: string, request: RecallRequest): Promise<RecallResult> {
  const spaceKey = spaceForReading(deps.db, space);
  const wasBehind = deps.index.isBehind(spaceKey);
  const first = await recall(deps, space, request);
  if (!wasBehind || first.hits.length > 0) return first;
  const isShort = deps.index.lanes.keywords.roughQueueLength(spaceKey) < MOST_AWAITED_ENTRIES;
  const late = isShort ? await awaitKeywords(deps, spaceKey) : [STILL_INDEXING];
  if (late.length === 0) return recall(deps, space, request);
  return { ...first, warnings: [...(first.warnings ?? []), ...late] };
}

export async function recall(deps: SearchDeps, space: string, request: RecallRequest): Promise<RecallResult> {
  const { limit, neighbors, maxTokens, minScore = 0, explain, timeZone = deps.settings.timeZone } = request;
  const spaceKey = spaceForReading(deps.db, space);
  const filter = toSearchFilter(deps, spaceKey, request);
  const query = parseQuery(request.query, { now: readTime(request.now, timeZone) ?? Date.now(), timeZone });
  const warnings = new Set<string>();
  const matchMeaning = meaningMatcher(deps, spaceKey, query.topic, warnings);
  const rerank = request.mode === 'best' ? rerankerFor(deps, query.topic, warnings) : undefined;
  const found = spaceKey
    ? await deps.index.searches.during(() =>
        search(deps.db, deps.index, { spaceKey, query, filter, limit, matchMeaning, rerank, explain }),
      )
    : { hits: [], hasTimelyHit: false };
  for (const warning of deps.index.warnings(spaceKey)) warnings.add(warning);
  const { time } = query;
  const wanted = found.hits.filter(({ score }) => score >= minScore);
  const extras = { neighbors, outcomes: true, derivedTitles: !maxTokens, time };
  const result: RecallResult = {
    hits: transaction(deps.db, () => presentHits(deps.db, wanted, extras)),
    timeRange: time && {
      text: time.text,
      since: isoTime(time.since),
      until: isoTime(time.until),
    },
    nothingInTimeRange: (time && !found.hasTimelyHit) || undefined,
    ...(maxTokens ? {} : await periodDigests(deps, spaceKey, query, filter)),
    warnings: warnings.size > 0 ? [...warnings] : undefined,
  };
  // The tokenizer takes a while to load, and most queries don't need it.
  return maxTokens ? { ...result, ...(await import('./fit-hits.ts')).fitHits(result, maxTokens) } : result;
}
