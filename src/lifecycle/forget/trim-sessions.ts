import { entryHeads } from '../../archive/entries.ts';
import { addTombstones } from '../../archive/tombstones.ts';
import { atOnce, chunksOf, type Steps } from '../../support/time-slices.ts';
import { recordItems, tombstonesOfPart } from './deletions.ts';
import { conversationsOf, isMessage, Plan } from './plan.ts';
import { takeDependents } from './plan-deletion.ts';
import { type ForgetDeps, runDeletion } from './run-deletion.ts';

/** This many entries are deleted in about one slice of time. */
export const ENTRIES_AT_ONCE = 200;

/**
 * Empties the sessions that a large plan takes, down to their first message, so that one short transaction can do the rest.
 * Run each step in a transaction. Each is a deletion in its own right, so after a crash the request can simply be repeated.
 */
export function* trimSessions(deps: ForgetDeps, space: string, whole: Plan, deletionKey: number): Steps {
  const { db } = deps;
  const { since = -Infinity, until = Infinity } = whole.target ?? {};
  const doomed: number[] = [];
  for (const part of conversationsOf(whole).filter(({ isGone }) => isGone)) {
    addTombstones(db, deletionKey, yield* tombstonesOfPart(db, space, part));
    yield;
    // Summaries go first, since they name messages. Messages go from the end.
    const inOrder = [...part.entries.values()].sort((a, b) => (b.position ?? Infinity) - (a.position ?? Infinity) || 0);
    // The last plan must find the session again, and an earlier version may lie outside its range.
    const first = inOrder.findLast((entry) => isMessage(entry) && since <= entry.createdAt && entry.createdAt <= until);
    for (const entry of inOrder) if (entry !== first) doomed.push(entry.key);
    yield;
  }
  for (const keys of chunksOf(doomed, ENTRIES_AT_ONCE)) {
    yield;
    const plan = new Plan(deps, whole.spaceKey);
    plan.take(entryHeads(db, keys));
    takeDependents(plan);
    for (const part of conversationsOf(plan).filter(({ session }) => !whole.sessions.get(session.key)?.isGone)) {
      // A summary elsewhere may carry a fact that goes now.
      addTombstones(db, deletionKey, atOnce(tombstonesOfPart(db, space, part)));
    }
    recordItems(plan, deletionKey, space);
    runDeletion(deps, space, plan);
  }
}
