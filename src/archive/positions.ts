import { and, desc, eq, gt, lte, max, min, type SQL, sql } from 'drizzle-orm';
import { atOnce, type Steps } from '../support/time-slices.ts';
import type { Database } from './database.ts';
import { entries } from './tables.ts';

/** The gap between appended messages. It lets later insertions go in without rewriting their neighbours. */
const STEP = 4096;
const MOVED_AT_ONCE = 500;

export function lastPosition(db: Database, sessionKey: number): number {
  const last = db
    .select({ position: max(entries.position) })
    .from(entries)
    .where(eq(entries.sessionKey, sessionKey))
    .get();
  return last?.position ?? 0;
}

function gapAfter(db: Database, sessionKey: number, after: number): number {
  const next = db
    .select({ position: min(entries.position) })
    .from(entries)
    .where(and(eq(entries.sessionKey, sessionKey), gt(entries.position, after)))
    .get()?.position;
  return (next ?? Infinity) - after;
}

/** Moves the later messages if `count` do not fit right after a position. The last go first, so their order holds at each step. */
export function* widenGap(db: Database, sessionKey: number, after: number, count: number): Steps {
  if (gapAfter(db, sessionKey, after) > count) return;
  // Far more than this run needs, because a streamed import is likely to go on inserting here.
  const shift = STEP * count * 1024;
  for (let upTo = Number.MAX_SAFE_INTEGER; ; yield) {
    const above = (from: number): SQL | undefined =>
      and(eq(entries.sessionKey, sessionKey), gt(entries.position, from), lte(entries.position, upTo));
    const staying = db
      .select({ position: entries.position })
      .from(entries)
      .where(above(after))
      .orderBy(desc(entries.position))
      .limit(1)
      .offset(MOVED_AT_ONCE)
      .get()?.position;
    db.update(entries)
      .set({ position: sql`${entries.position} + ${shift}` })
      .where(above(staying ?? after))
      .run();
    if (staying == null) return;
    upTo = staying;
  }
}

/** Makes room for `count` messages right after a position, and returns the step between them. */
export function makeRoom(db: Database, sessionKey: number, after: number, count: number): number {
  const gap = gapAfter(db, sessionKey, after);
  if (gap > count) return Math.min(STEP, Math.floor(gap / (count + 1)));
  atOnce(widenGap(db, sessionKey, after, count));
  return STEP;
}
