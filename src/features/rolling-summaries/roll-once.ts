import { transaction } from '../../archive/database.ts';
import { saveSummary } from '../../archive/summaries.ts';
import { counterFor } from '../../context/tokens/counter-for.ts';
import { masked } from '../../store/store.ts';
import { Problem } from '../../support/problem.ts';
import { letOthersIn } from '../../support/time-slices.ts';
import { auditStoredSummary } from '../audits/audit-stored-summary.ts';
import type { AuditDeps } from '../audits/audit-tools.ts';
import { claimChecker } from '../audits/claim-checker.ts';
import { standingFacts } from '../facts/standing-facts.ts';
import { summarise } from '../live-context/summary-job.ts';
import { addRollingRow, findRollingSession, markAudited, type RollingSession, rollingRows } from './queries.ts';
import { dueStretch, type Stretch, settleStretches, summaryIdOf } from './stretches.ts';

const SUMMARY_TOKENS = 1200;
/** Nobody waits for a rolling summary, so its check may take longer than a compaction's. */
const CHECK_SECONDS = 180;

function nextStretch(deps: AuditDeps, { session, everyTurns }: RollingSession): Stretch | undefined {
  for (const gap of settleStretches(deps, session)) {
    const stretch = everyTurns && dueStretch(deps.db, gap, everyTurns);
    if (stretch) return stretch;
  }
  return undefined;
}

/** Stores it, unless its messages were edited or deleted while it was written. */
function store(deps: AuditDeps, sessionKey: number, { summaryId, firstKey, originals }: Stretch, text: string): void {
  const { db, index } = deps;
  const { session, everyTurns } = findRollingSession(db, sessionKey) ?? {};
  if (!session || !everyTurns) return;
  const isCurrent = settleStretches(deps, session).some(({ heads }) => {
    const first = heads.findIndex(({ key }) => key === firstKey);
    return first >= 0 && summaryIdOf(heads.slice(first, first + originals.length)) === summaryId;
  });
  if (!isCurrent) return;
  transaction(db, () => {
    const range = { firstMessageId: originals[0]?.id, lastMessageId: originals.at(-1)?.id };
    saveSummary(db, session, { id: summaryId, text, ...range }, { kind: 'rolling' });
    addRollingRow(db, { sessionKey, summaryId, firstKey, messages: originals.length });
  });
  index.wake(session.spaceKey);
}

/** Audits or writes one of a session's rolling summaries. False when none was due. Throws when the summariser fails. */
export async function rollOnce(
  deps: AuditDeps,
  sessionKey: number,
  { signal, useModel }: { signal: AbortSignal; useModel: boolean },
): Promise<boolean> {
  const rolling = findRollingSession(deps.db, sessionKey);
  if (!rolling) return false;
  const address = { space: rolling.space, id: rolling.session.id };
  const unaudited = rollingRows(deps.db, sessionKey).find(({ isAudited }) => !isAudited);
  if (unaudited) {
    await auditStoredSummary(deps, { ...address, summaryId: unaudited.summaryId }, { signal }).catch((error) => {
      // It is gone, or too large to audit. Only a full queue is worth another try.
      if (!(error instanceof Problem) || error.status === 429) throw error;
    });
    signal.throwIfAborted();
    markAudited(deps.db, unaudited);
    return true;
  }
  const stretch = nextStretch(deps, rolling);
  if (!stretch) return false;
  // Finding the stretch and storing its summary each read the whole session, so other requests get a turn between.
  await letOthersIn();
  const counter = await counterFor('openai', undefined);
  const request = {
    covered: stretch.originals,
    facts: standingFacts(deps, address),
    tokens: SUMMARY_TOKENS,
    count: counter.text,
    summariser: useModel ? deps.summariser : undefined,
    checker: claimChecker(deps, CHECK_SECONDS),
    signal,
  };
  const written = await summarise(deps, 'stretch', request, counter.encoding);
  if ('failure' in written) throw new Problem(502, written.failure);
  const text = await masked(deps, written.text);
  await letOthersIn();
  signal.throwIfAborted();
  store(deps, sessionKey, stretch, text);
  return true;
}
