import { findSpace } from '../archive/spaces.ts';
import { Problem } from '../support/problem.ts';
import type { Store } from './store.ts';

/** A 429 that says when to come back. */
export class Busy extends Problem {
  override readonly name: string = 'Busy';
  readonly retryAfterSeconds: number;

  constructor(detail: string, retryAfterSeconds: number) {
    super(429, detail);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/**
 * Only keywords count. Embedding a large import takes hours, and for ever without the model, while recall already
 * finds it by keyword. A queue that is stuck does not count either: waiting would not help, and the archive is safe.
 */
function backlogOf({ index }: Store, spaceKey: number): number {
  const { keywords } = index.lanes;
  return keywords.isStuck(spaceKey) ? 0 : keywords.roughQueueLength(spaceKey);
}

export function refuseWhenBehind(store: Store, space: string): void {
  const spaceKey = findSpace(store.db, space);
  if (!spaceKey || backlogOf(store, spaceKey) < store.settings.maxBacklog) return;
  store.index.wake(spaceKey);
  throw new Busy('Indexing is far behind in this space, so nothing was stored. Send it again shortly.', 2);
}

/** An import stops at half of the limit, which leaves room for live writes. */
export async function pauseWhenBehind(store: Store, spaceKey: number): Promise<void> {
  if (backlogOf(store, spaceKey) * 2 < store.settings.maxBacklog) return;
  await store.index.lanes.keywords.settled(spaceKey).catch(() => {});
}
