import type { Turn } from './history.ts';
import type { ContextState } from './state.ts';
import { trimKey } from './trims.ts';

const KEPT_ASSISTANT_TURNS = 3;
const MIN_RESULT_TOKENS = 100;
/** A prune breaks the provider's prompt cache, so it waits until it frees this much. */
const BATCH = { share: 0.1, most: 20_000 };
/** Once that cache has gone cold, a prune costs nothing. */
const CACHE_LIFE_MS = 5 * 60_000;

export interface PruneInput {
  body: Turn[];
  /** Earlier turns are compacted already. */
  cut: number;
  afterMinutes: number;
  window: number;
  now: number;
}

/** Replaces old tool results by pointers, many at a time or none. */
export function prune(state: ContextState, { body, cut, afterMinutes, window, now }: PruneInput): ContextState {
  const oldAt = now - afterMinutes * 60_000;
  const arrivals = state.arrivals.filter(({ length }) => length <= body.length);
  if (arrivals.at(-1)?.length !== body.length) arrivals.push({ length: body.length, at: now });
  const lastOld = arrivals.findLastIndex(({ at }) => at <= oldAt);
  const oldLength = arrivals[lastOld]?.length ?? 0;

  const assistantTurns = body.flatMap(({ role }, index) => (role === 'assistant' ? index : []));
  const due = body.slice(cut, assistantTurns.at(-KEPT_ASSISTANT_TURNS) ?? 0).filter((turn, index) => {
    const createdAt = turn.originals[0]?.createdAt;
    const isOld = createdAt === undefined ? cut + index < oldLength : createdAt <= oldAt;
    return isOld && turn.toolResults >= MIN_RESULT_TOKENS && state.trims[trimKey(turn)]?.result !== 0;
  });
  const freed = due.reduce((sum, { toolResults }) => sum + toolResults, 0);
  const isCacheCold = now - (state.sent?.at ?? now) >= CACHE_LIFE_MS;
  const batch = isCacheCold || freed >= Math.min(BATCH.most, window * BATCH.share) ? due : [];
  const pruned = batch.map((turn) => [trimKey(turn), { ...state.trims[trimKey(turn)], result: 0 }]);
  return {
    ...state,
    arrivals: arrivals.slice(Math.max(0, lastOld)),
    trims: { ...state.trims, ...Object.fromEntries(pruned) },
  };
}
