import { and, desc, eq, lte, type SQL, sql } from 'drizzle-orm';
import { type Database, transaction } from '../../archive/database.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { givenBriefs } from './tables.ts';

type GivenBrief = typeof givenBriefs.$inferSelect;
type Recipient = Pick<SessionRow, 'spaceKey' | 'id'>;

const KEPT_A_SESSION = 20;

function isGivenTo({ spaceKey, id }: Recipient): SQL | undefined {
  return and(eq(givenBriefs.spaceKey, spaceKey), eq(givenBriefs.sessionId, id));
}

/** Newest first. */
export function briefsGivenTo(db: Database, session: Recipient): GivenBrief[] {
  return db.select().from(givenBriefs).where(isGivenTo(session)).orderBy(desc(givenBriefs.key)).all();
}

function countErasures(db: Database): unknown {
  return db.values<[number]>(sql`select seq from sqlite_sequence where name = 'erasures'`)[0]?.[0];
}

/** Call it before the brief is composed, so that a deletion in between does not leave its text behind. */
export function briefRecorder(
  db: Database,
  session: Recipient,
): (brief: Pick<GivenBrief, 'text' | 'tokens' | 'checkpointKey'>) => void {
  const erasures = countErasures(db);
  return (brief) => {
    if (countErasures(db) !== erasures) return;
    transaction(db, () => {
      const row = { ...brief, spaceKey: session.spaceKey, sessionId: session.id, createdAt: Date.now() };
      db.insert(givenBriefs).values(row).run();
      const tooOld = briefsGivenTo(db, session)[KEPT_A_SESSION];
      if (tooOld)
        db.delete(givenBriefs)
          .where(and(isGivenTo(session), lte(givenBriefs.key, tooOld.key)))
          .run();
    });
  };
}
