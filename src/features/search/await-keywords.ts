import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../support/problem.ts';
import type { SearchDeps } from './query-models.ts';

/** Keywords catch up quickly, even if their worker has to start first. Embeddings are not waited for. */
const KEYWORD_WAIT_MS = 5000;

export const STILL_INDEXING = 'Indexing is under way, so the search may have missed some history.';

/** Waits a short while for what is stored to become searchable. Resolves to warnings if it did not. */
export function awaitKeywords({ index }: SearchDeps, spaceKey: number): Promise<string[]> {
  const settled = index.lanes.keywords.settled(spaceKey).then(
    () => [],
    (error) => [messageOf(error), STILL_INDEXING],
  );
  return Promise.race([settled, setTimeout(KEYWORD_WAIT_MS, [STILL_INDEXING], { ref: false })]);
}
