import { prepared, transaction } from '../archive/database.ts';
import { sessionsByKey } from '../archive/sessions.ts';
import type { SessionRow } from '../archive/tables.ts';
import { Problem } from '../support/problem.ts';
import { takeTurns } from '../support/take-turns.ts';
import { inSlices, type Steps } from '../support/time-slices.ts';
import { type SessionAddress, type Store, sessionForWriting, spaceForWriting } from './store.ts';

const turns = prepared(takeTurns);

/** A long write takes many transactions, so the requests that write to one session take turns. */
export function inWritingTurn<Result>(
  { db }: Store,
  { space, id }: SessionAddress,
  work: () => Promise<Result> | Result,
): Promise<Result> {
  return turns(db)(JSON.stringify([space, id]), async () => work());
}

/**
 * Runs a write on a session, which it creates if need be. Call it in the session's writing turn.
 * It may commit wherever the steps yield, so the session must have lost nothing at those points.
 */
export async function writeInSlices<Result>(
  store: Store,
  { space, id }: SessionAddress,
  write: (session: SessionRow) => Steps<Result>,
): Promise<Result> {
  const { db, index } = store;
  const spaceKey = spaceForWriting(store, space);
  let session: SessionRow | undefined;
  function* steps(): Steps<Result> {
    session = sessionForWriting(store, spaceKey, id);
    return yield* write(session);
  }
  try {
    return await inSlices(steps(), (slice) => {
      if (session && sessionsByKey(db, [session.key]).length === 0) {
        throw new Problem(409, `Session "${id}" was deleted while this was being stored.`);
      }
      return transaction(db, slice);
    });
  } finally {
    index.wake(spaceKey);
  }
}
