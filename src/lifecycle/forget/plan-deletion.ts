import { and, count, eq, isNotNull, isNull, notInArray } from 'drizzle-orm';
import { inJson } from '../../archive/database.ts';
import { type EntryHead, entryHead, entryHeads, entryKeysOf, entryVersions } from '../../archive/entries.ts';
import { matchingSessionKeys, sessionsByKey } from '../../archive/sessions.ts';
import { CORRECTION_ID } from '../../archive/summary-corrections.ts';
import { entries, type SessionRow, summaryCorrections } from '../../archive/tables.ts';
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

function* takeKeys(plan: Plan, keys: number[]): Steps {
  for (const some of chunksOf(keys, ENTRIES_A_STEP)) {
    plan.take(entryHeads(plan.db, some));
    yield;
  }
}

function* takeRange(plan: Plan, sessionKey: number, target: Target): Steps {
  const { db } = plan;
  const inRange = and(eq(entries.sessionKey, sessionKey), inTimeRange(entries.createdAt, target));
  const keys = db.select({ key: entries.key }).from(entries).where(inRange).values().flat() as number[];
  for (const some of chunksOf(keys, ENTRIES_A_STEP)) {
    const found = entryHeads(db, some);
    plan.take(found);
    yield* takeMessages(plan, found.filter(isMessage));
  }
}

function* takeTarget(plan: Plan, target: Target): Steps {
  const { sessionKey, messageId, project, wholeRepository, since, until } = target;
  const { db, spaceKey } = plan;
  if (sessionKey && messageId) return yield* takeMessages(plan, entryVersions(db, sessionKey, messageId, 'message'));
  const filter = project && wholeRepository ? { projects: [project] } : { folder: project };
  const keys = sessionKey ? [sessionKey] : matchingSessionKeys(db, spaceKey, filter);
  for (const key of keys) {
    if (since !== undefined || until !== undefined) yield* takeRange(plan, key, target);
    else if (sessionsByKey(db, [key]).length > 0) {
      Object.assign(plan.of(key), { isGone: true, isWhole: true });
      yield* takeKeys(plan, entryKeysOf(db, key));
    }
    yield;
  }
}

function* takeSummaries(plan: Plan, part: SessionPlan): Steps {
  const gone = messagesOf(part);
  const summaries = plan.find(
    and(eq(entries.sessionKey, part.session.key), isNull(entries.position), eq(entries.kind, 'summary')),
  );
  for (const summary of summaries) {
    const [from, to] = [summary.coversFrom, summary.coversTo].map((key) => entryHead(plan.db, key)?.position);
    // An agent writes its summary from the whole conversation so far, whatever range the summary names.
    const isAgents = part.session.source !== 'api' && summary.summaryKind !== 'rolling';
    const isMadeFrom = ({ key, position }: EntryHead): boolean => {
      if (from != null && to != null && from <= Number(position) && Number(position) <= to) return true;
      return summary.id !== '' && summary.key > key && (isAgents || to == null);
    };
    if (gone.some(isMadeFrom)) plan.take([summary]);
    yield;
  }
  const later = summaries.filter((summary) => !plan.has(summary) && gone.some(({ key }) => summary.key > key));
  yield* takeSummariesQuoting(plan, part, later);
}

/** Agents and chat apps name a conversation after its first question. */
function losesOpening(plan: Plan, { key, source }: SessionRow): boolean {
  if (source === 'api') return false;
  const isQuestion = and(isNotNull(entries.position), notInArray(entries.role, ['system', 'assistant']));
  const opening = plan.db
    .select({ sessionKey: entries.sessionKey, key: entries.key })
    .from(entries)
    .where(and(eq(entries.sessionKey, key), isQuestion, isNull(entries.supersededAt)))
    .orderBy(entries.position, entries.key)
    .get();
  return opening !== undefined && plan.has(opening);
}

/** Takes the summaries and the title that were made from a session's deleted messages, or all of an emptied session. */
function* takeDerived(plan: Plan, part: SessionPlan): Steps {
  const { db } = plan;
  const { session } = part;
  part.hidesTitle = losesOpening(plan, session) || (yield* quotesOf(plan, part, [session.title ?? ''])).size > 0;
  yield* takeSummaries(plan, part);
  const stored = db
    .select({ messages: count() })
    .from(entries)
    .where(and(eq(entries.sessionKey, session.key), isNotNull(entries.position)))
    .get();
  if (Number(stored?.messages) > messagesOf(part).length) return;
  part.isGone = true;
  plan.take(plan.find(and(eq(entries.sessionKey, session.key), isNull(entries.position))));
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

/** Adds what was made from the rows that the plan has so far, in the archive's tables and in the features'. */
export function* takeDependents(plan: Plan): Steps {
  for (const part of sessionsLosingMessages(plan)) if (!part.isGone) yield* takeDerived(plan, part);
  takeSummaryVersions(plan);
  for (const rules of rulesOf(plan.tables)) {
    if (!rules.plan) continue;
    yield* rules.plan(plan);
    takeSummaryVersions(plan);
    yield;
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
  if (target.copies) yield* takeMessages(plan, copies);
  yield* takeDependents(plan);
  return { plan, copies };
}
