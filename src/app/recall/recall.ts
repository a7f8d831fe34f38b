import { findSpace } from '../../archive/spaces.ts';
import { search } from '../../recall/search/search.ts';
import { messageOf } from '../../support/problem.ts';
import type { App } from '../app.ts';
import type { RecallRequest, RecallResult } from '../schemas/recall.ts';
import { toSearchFilter } from './filters.ts';
import { presentHits } from './present-hits.ts';

export async function recall(app: App, space: string, request: RecallRequest): Promise<RecallResult> {
  const { query, limit, neighbors, maxTokens } = request;
  const spaceKey = findSpace(app.db, space);
  if (!spaceKey) return { hits: [] };
  const filter = toSearchFilter(app, spaceKey, request);
  const warnings: string[] = [];
  const vector = app.embedder.embed([query], 'query').catch((error) => {
    warnings.push(`Searched by keyword only. ${messageOf(error)}`);
    return undefined;
  });
  const hits = presentHits(
    app.db,
    await search(app.db, app.index, { spaceKey, query, vector, filter, limit }),
    neighbors,
  );
  // The tokenizer takes a while to load, and most queries don't need it.
  const fitted = maxTokens ? (await import('./fit-hits.ts')).fitHits(hits, maxTokens) : { hits };
  return { ...fitted, warnings: warnings.length > 0 ? warnings : undefined };
}
