import { transaction } from '../../archive/database.ts';
import { isLongToAnalyse } from '../../archive/session-size.ts';
import { correctedSummaryIds } from '../../archive/summary-corrections.ts';
import type { FittingInput } from '../../context/fitting.ts';
import { requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import { loggableError } from '../../support/loggable-error.ts';
import { checkpointBeforeCompaction } from '../checkpoints/checkpoint-before-compaction.ts';
import { standingFacts } from '../facts/standing-facts.ts';
import { summaryCorrection } from '../facts/summary-correction.ts';
import { archivedWorkState } from './archived-history.ts';
import type { ContextRecord } from './context-record.ts';
import type { ContextDeps } from './live-contexts.ts';
import { summarise } from './summary-job.ts';

export function correctedSummaries(store: Store, sessionKey: number): Map<string, string> {
  const corrected = new Map<string, string>();
  for (const id of correctedSummaryIds(store.db, sessionKey)) {
    const text = summaryCorrection(store, sessionKey, id);
    if (text !== undefined) corrected.set(id, text);
  }
  return corrected;
}

/** What the service adds to a compaction. A session that has none reads nothing for it. */
export function compactionTools(
  deps: ContextDeps,
  address: SessionAddress,
  { state }: ContextRecord,
): Pick<FittingInput, 'summariser' | 'checker' | 'facts' | 'corrections' | 'write'> {
  return {
    summariser: deps.summariser,
    write: (request, encoding) => summarise(deps, 'compaction', request, encoding),
    checker: deps.newChecker(),
    facts: () => standingFacts(deps, address),
    corrections: state.compactions.length > 0 ? correctedSummaries(deps, requireSession(deps, address).key) : undefined,
  };
}

/** Call it once a compaction and its history are stored. The compaction stands even if this fails. */
export async function saveCheckpoint(deps: ContextDeps, address: SessionAddress): Promise<void> {
  const { db, jobs } = deps;
  const hasDeleted = deps.contexts.watchDeletions(address.space);
  try {
    const session = requireSession(deps, address);
    const state = await jobs.run(archivedWorkState, { isLarge: isLongToAnalyse(db, session) }, session.key);
    if (!hasDeleted()) transaction(db, () => checkpointBeforeCompaction(deps, session, state));
    deps.index.wake(session.spaceKey);
  } catch (error) {
    deps.log.warn({ error: loggableError(error) }, 'A compaction has no automatic checkpoint.');
  }
}
