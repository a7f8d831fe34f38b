import { type EntryHead, entryHeads } from '../../archive/entries.ts';
import { addTombstones } from '../../archive/tombstones.ts';
import { atOnce, chunksOf, type Steps } from '../../support/time-slices.ts';
import { recordItems, tombstonesOfPart } from './deletions.ts';
import { conversationsOf, isMessage, messagesOf, Plan, type SessionPlan } from './plan.ts';
import { takeDependents } from './plan-deletion.ts';
import { type ForgetDeps, runDeletion } from './run-deletion.ts';
import { versionsOf } from './take-messages.ts';

/** This many entries are deleted in about one slice of time. */
export const ENTRIES_AT_ONCE = 200;

export interface LargeDeletion {
  space: string;
  /** Of its row in `deletions`. */
  key: number;
  plan: Plan;
  /** The messages that the plan takes because they are copies. */
  copies: EntryHead[];
}

/** Summaries go first, since they name messages. Messages go from the end. */
function inDeletingOrder(heads: Iterable<EntryHead>): EntryHead[] {
  return [...heads].sort((a, b) => (b.position ?? Infinity) - (a.position ?? Infinity) || 0);
}

/** Deletes what `choose` takes, and what was made from it. The sessions that go whole have their tombstones already. */
function* runStep(deps: ForgetDeps, { space, key, plan: whole }: LargeDeletion, choose: (step: Plan) => void): Steps {
  yield;
  const step = new Plan(deps, whole.spaceKey);
  step.partOf = whole;
  choose(step);
  atOnce(takeDependents(step));
  for (const part of conversationsOf(step).filter(({ session }) => !whole.sessions.get(session.key)?.isWhole)) {
    addTombstones(deps.db, key, atOnce(tombstonesOfPart(deps.db, space, part)));
  }
  recordItems(step, key, space);
  runDeletion(deps, space, step);
}

/** Which wordings of a fact go may depend on messages of several steps, so the whole plan's choice stands. */
function deleteFeatureRows(deps: ForgetDeps, deletion: LargeDeletion): Steps {
  const { entries, rows } = deletion.plan;
  const wordings = entries.flatMap(({ kind, key }) => (kind === 'fact' ? key : []));
  return runStep(deps, deletion, (step) => {
    step.take(entryHeads(deps.db, wordings));
    for (const [table, keys] of rows) step.rows.set(table, new Set(keys));
  });
}

function* deleteMessages(deps: ForgetDeps, deletion: LargeDeletion, messages: EntryHead[]): Steps {
  for (const some of chunksOf(messages, ENTRIES_AT_ONCE)) {
    yield* runStep(deps, deletion, (step) => {
      // An earlier step may have brought another message's old wording next to one of these.
      step.take(some.flatMap((message) => versionsOf(deps.db, message)).filter((each) => deletion.plan.has(each)));
    });
  }
}

/** Leaves each session its first message, so that the last plan finds it again. */
function* emptySessions(deps: ForgetDeps, deletion: LargeDeletion, parts: SessionPlan[]): Steps {
  const doomed: number[] = [];
  for (const part of parts) {
    const inOrder = inDeletingOrder(part.entries.values());
    const first = inOrder.findLast(isMessage);
    for (const entry of inOrder) if (entry !== first) doomed.push(entry.key);
    yield;
  }
  for (const keys of chunksOf(doomed, ENTRIES_AT_ONCE)) {
    yield* runStep(deps, deletion, (step) => step.take(entryHeads(deps.db, keys)));
  }
}

/**
 * Deletes nearly all of a large plan, so that one short transaction can do the rest. Run each step in a transaction.
 * Each is a deletion in its own right, so after a crash the request can simply be repeated.
 */
export function* trimSessions(deps: ForgetDeps, deletion: LargeDeletion): Steps {
  const parts = conversationsOf(deletion.plan);
  const wholeSessions = parts.filter(({ isWhole }) => isWhole);
  for (const part of wholeSessions) {
    addTombstones(deps.db, deletion.key, yield* tombstonesOfPart(deps.db, deletion.space, part));
    yield;
  }
  yield* deleteFeatureRows(deps, deletion);
  // Copies are found by their originals, so they go before those.
  yield* deleteMessages(deps, deletion, deletion.copies.toReversed());
  const copies = new Set(deletion.copies.map(({ key }) => key));
  const originals = parts
    .flatMap((part) => (part.isWhole ? [] : inDeletingOrder(messagesOf(part))))
    .filter(({ key }) => !copies.has(key));
  yield* deleteMessages(deps, deletion, originals);
  yield* emptySessions(deps, deletion, wholeSessions);
}
