import { and, eq, isNull, sql } from 'drizzle-orm';
import type { Database } from './database.ts';
import { entries, type SessionRow } from './tables.ts';

/** Going through more takes over a few hundredths of a second, however little is done with each. */
const MANY_MESSAGES = 3000;
const MANY_BYTES = 2_000_000;
/** Finding rules and open work in a user's words takes this many times as long as only going through them. */
const ANALYSIS = 80;

export function hasManyMessages({ messageCount }: SessionRow): boolean {
  return messageCount > MANY_MESSAGES;
}

function outweighs(db: Database, session: SessionRow, userWeight: number): boolean {
  if (hasManyMessages(session)) return true;
  const weight = sql<number>`total(octet_length(${entries.content}) * iif(${entries.role} = 'user', ${userWeight}, 1))`;
  const isLive = and(eq(entries.sessionKey, session.key), isNull(entries.supersededAt));
  return Number(db.select({ weight }).from(entries).where(isLive).get()?.weight) > MANY_BYTES;
}

/** Reading its text would hold up other requests. */
export function isLongToRead(db: Database, session: SessionRow): boolean {
  return outweighs(db, session, 1);
}

/** Working out what its user said would hold up other requests. */
export function isLongToAnalyse(db: Database, session: SessionRow): boolean {
  return outweighs(db, session, ANALYSIS);
}
