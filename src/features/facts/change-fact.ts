import { transaction } from '../../archive/database.ts';
import { marksOfFacts } from '../../archive/outdated.ts';
import { addSummaryCorrection } from '../../archive/summary-corrections.ts';
import { Plan } from '../../lifecycle/forget/plan.ts';
import { takeDependents } from '../../lifecycle/forget/plan-deletion.ts';
import type { ForgetDeps } from '../../lifecycle/forget/run-deletion.ts';
import { runDeletion } from '../../lifecycle/forget/run-deletion.ts';
import { requireUnchanged } from '../../store/require-unchanged.ts';
import { masked, requireSession, type Store } from '../../store/store.ts';
import { atOnce } from '../../support/time-slices.ts';
import { deleteAudits } from '../audits/queries.ts';
import { getSummary, type SummaryAddress } from '../sessions/read-sessions.ts';
import type { Summary, SummaryCorrection } from '../sessions/schemas.ts';
import { readSource, sourceThatStillSays } from './fact-source.ts';
import { requireChange } from './find-quote.ts';
import { type FactAddress, getFact, requireFact } from './read-facts.ts';
import type { Fact, FactChanges, FactCorrection } from './schemas.ts';
import type { FactRow } from './tables.ts';
import { facts } from './tables.ts';
import { addVersion, settleFact } from './write-queries.ts';

/** Ids tie it to what is stored, so they stay as they are. */
export async function maskWording<Input extends FactCorrection>(store: Store, input: Input): Promise<Input> {
  return { ...input, ...(await masked(store, { text: input.text, reason: input.reason })) };
}

/** Runs a write on a fact in one transaction, with the state that it returns. */
export function writeFact(store: Store, address: FactAddress, write: () => Partial<FactRow>): Fact {
  const spaceKey = transaction(store.db, () => {
    const state = write();
    const fact = requireFact(store, address);
    settleFact(store.db, { ...fact, ...state });
    return fact.spaceKey;
  });
  store.index.wake(spaceKey);
  return getFact(store, address);
}

export function changeFact(store: Store, address: FactAddress, changes: FactChanges): Fact {
  const fact = requireFact(store, address);
  const { kind = fact.kind, pinned = fact.pinned, retired = fact.retiredAt !== null } = changes;
  return writeFact(store, address, () => ({
    kind,
    pinned,
    retiredAt: retired ? (fact.retiredAt ?? Date.now()) : null,
  }));
}

/** Without a source of its own, the new wording belongs to the session of the one before. A retired fact stays retired. */
export async function correctFact(store: Store, address: FactAddress, input: FactCorrection): Promise<Fact> {
  const { session, wording } = readSource(store, address.space, await maskWording(store, input));
  const fact = requireFact(store, address);
  const { text, reason, sessionKey, createdAt } = fact.current;
  const isSame = wording.text === text && (input.reason === undefined || wording.reason === reason);
  if (!isSame) requireUnchanged('fact', createdAt, input.basedOn);
  for (const { isNamed, quote } of wording.text === text ? [] : marksOfFacts(store.db, [fact.key])) {
    if (isNamed && quote) requireChange(quote, wording.text);
  }
  return writeFact(store, address, () => {
    const source = session ? undefined : sourceThatStillSays(store, fact.current, wording.text);
    if (!isSame) addVersion(store.db, fact, session?.key ?? sessionKey, { ...wording, ...source });
    return {};
  });
}

/** What it made outdated holds again. */
export function removeFact(deps: ForgetDeps, address: FactAddress, erase: boolean): Promise<void> {
  const { key, spaceKey } = requireFact(deps, address);
  const plan = new Plan(deps, spaceKey);
  plan.rowsOf(facts).add(key);
  atOnce(takeDependents(plan));
  transaction(deps.db, () => runDeletion(deps, address.space, plan));
  deps.index.wake(spaceKey);
  return deps.eraser.follow(erase, spaceKey);
}

export async function correctSummary(
  store: Store,
  address: SummaryAddress,
  input: SummaryCorrection,
): Promise<Summary> {
  const text = await masked(store, input.text);
  const session = requireSession(store, address);
  const summary = getSummary(store, address);
  if (summary.text !== text) {
    requireUnchanged('summary', Date.parse(summary.correctedAt ?? summary.createdAt), input.basedOn);
    transaction(store.db, () => {
      const summaryKey = addSummaryCorrection(store.db, session, address.summaryId, text);
      // They judged the text before this one.
      if (summaryKey) deleteAudits(store.db, summaryKey);
    });
    store.index.wake(session.spaceKey);
  }
  return getSummary(store, address);
}
