import { and, eq } from 'drizzle-orm';
import { inJson } from '../../archive/database.ts';
import { type EntryHead, entryHeads, entryKeysOf, entryVersions, isLive } from '../../archive/entries.ts';
import { matchingSessionKeys, sessionsByKey } from '../../archive/sessions.ts';
import { CORRECTION_ID } from '../../archive/summary-corrections.ts';
import { entries, summaryCorrections } from '../../archive/tables.ts';
import { chunksOf, type Steps } from '../../support/time-slices.ts';
import {
  inTimeRange,
  isMessage,
  messagesOf,
  Plan,
  rulesOf,
  type SessionPlan,
  sessionsLosingMessages,
  type Target,
} from './plan.ts';
import { quotesOf, takeSummariesQuoting } from './quotes.ts';
import { findCopies, takeMessages } from './take-messages.ts';

const ENTRIES_A_STEP = 500;

function* takeTarget(plan: Plan, target: Target): Steps {
  const { sessionKey, messageId, project, wholeRepository, since, until } = target;
  const { db, spaceKey } = plan;
  if (sessionKey && messageId) {
    takeMessages(plan, entryVersions(db, sessionKey, messageId, 'message'));
    return;
  }
  const filter = project && wholeRepository ? { projects: [project] } : { folder: project };
  const keys = sessionKey ? [sessionKey] : matchingSessionKeys(db, spaceKey, filter);
  for (const key of keys) {
    if (since !== undefined || until !== undefined) {
      const found = plan.find(and(eq(entries.sessionKey, key), inTimeRange(entries.createdAt, target)));
      plan.take(found);
      takeMessages(plan, found.filter(isMessage));
    } else if (sessionsByKey(db, [key]).length > 0) {
      Object.assign(plan.of(key), { isGone: true, isWhole: true });
      for (const some of chunksOf(entryKeysOf(db, key), ENTRIES_A_STEP)) {
        plan.take(entryHeads(db, some));
        yield;
      }
    }
    yield;
  }
}

function takeSummaries(plan: Plan, part: SessionPlan, all: EntryHead[]): void {
  const gone = messagesOf(part);
  const positions = new Map(all.map(({ key, position }) => [key, position]));
  const isMadeFrom = (summary: EntryHead, { key, position }: EntryHead): boolean => {
    const [from, to] = [positions.get(summary.coversFrom ?? 0), positions.get(summary.coversTo ?? 0)];
    if (from != null && to != null && from <= Number(position) && Number(position) <= to) return true;
    // An agent writes its summary from the whole conversation so far, whatever range the summary names.
    const isAgents = part.session.source !== 'api' && summary.summaryKind !== 'rolling';
    return summary.id !== '' && summary.key > key && (isAgents || to == null);
  };
  const summaries = all.filter(({ kind }) => kind === 'summary');
  plan.take(summaries.filter((summary) => gone.some((message) => isMadeFrom(summary, message))));
  const later = summaries.filter((summary) => !plan.has(summary) && gone.some(({ key }) => summary.key > key));
  takeSummariesQuoting(plan, part, later);
}

/** Takes the summaries and the title that were made from a session's deleted messages. */
function takeDerived(plan: Plan, part: SessionPlan): void {
  const { session } = part;
  const all = plan.find(eq(entries.sessionKey, session.key));
  const messages = all.filter(isMessage);
  // Agents and chat apps name a conversation after its first question.
  const opening = messages.find(
    (message) => isLive(message) && message.role !== 'system' && message.role !== 'assistant',
  );
  const losesOpening = session.source !== 'api' && opening !== undefined && plan.has(opening);
  part.hidesTitle = losesOpening || quotesOf(plan, part, [session.title ?? '']).size > 0;
  takeSummaries(plan, part, all);
  if (messages.every((message) => plan.has(message))) plan.takeSession(session.key);
}

/** Takes the other versions and the corrections of each summary that the plan has. */
function takeSummaryVersions(plan: Plan): void {
  const { db } = plan;
  for (const [sessionKey, part] of plan.sessions) {
    const corrections = db.select().from(summaryCorrections).where(eq(summaryCorrections.sessionKey, sessionKey)).all();
    const ids = new Set([
      ...[...part.entries.values()].flatMap(({ kind, id }) => (kind === 'summary' && id !== CORRECTION_ID ? id : [])),
      ...corrections.flatMap(({ entryKey, summaryId }) => (part.entries.has(entryKey) ? summaryId : [])),
    ]);
    if (ids.size === 0) continue;
    const isSummary = and(eq(entries.sessionKey, sessionKey), eq(entries.kind, 'summary'));
    plan.take(plan.find(and(isSummary, inJson(entries.id, [...ids]))));
    plan.take(
      entryHeads(
        db,
        corrections.flatMap(({ entryKey, summaryId }) => (ids.has(summaryId) ? entryKey : [])),
      ),
    );
  }
}

/** Lets each table add what was made from the rows that the plan has so far. */
export function takeDependents(plan: Plan): void {
  takeSummaryVersions(plan);
  for (const rules of rulesOf(plan.tables)) {
    if (!rules.plan) continue;
    rules.plan(plan);
    takeSummaryVersions(plan);
  }
}

/**
 * `copies` are those in other sessions. The plan has them only if the target asks for them. Finding them reads the
 * whole space, so a second plan of the same target is given those of the first.
 */
export function* planDeletion(
  deps: Pick<Plan, 'db' | 'tables'>,
  spaceKey: number,
  target: Target,
  knownCopies?: EntryHead[],
): Steps<{ plan: Plan; copies: EntryHead[] }> {
  const plan = new Plan(deps, spaceKey, target);
  yield* takeTarget(plan, target);
  const copies = knownCopies ?? (yield* findCopies(plan));
  if (target.copies) takeMessages(plan, copies);
  for (const part of sessionsLosingMessages(plan)) {
    if (!part.isGone) takeDerived(plan, part);
    yield;
  }
  takeDependents(plan);
  return { plan, copies };
}
