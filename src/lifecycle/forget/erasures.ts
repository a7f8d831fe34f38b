import { and, desc, eq, lte, sql } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import { spaces } from '../../archive/tables.ts';
import { erasures } from './tables.ts';

/** Call it in the transaction that deletes. */
export function requestErasure(db: Database, spaceKey: number): void {
  db.insert(erasures).values({ spaceKey }).run();
}

interface Erasure {
  key: number;
  spaceKey: number;
  /** Null for one that was deleted. */
  space: string | null;
}

/** The latest of each space's. */
export function pendingErasures(db: Database): Erasure[] {
  return db
    .select({ key: sql<number>`max(${erasures.key})`, spaceKey: erasures.spaceKey, space: spaces.name })
    .from(erasures)
    .leftJoin(spaces, eq(spaces.key, erasures.spaceKey))
    .groupBy(erasures.spaceKey)
    .all();
}

/** Of one space, or of any. */
export function lastErasure(db: Database, spaceKey?: number): Erasure | undefined {
  return db
    .select({ key: erasures.key, spaceKey: erasures.spaceKey, space: spaces.name })
    .from(erasures)
    .leftJoin(spaces, eq(spaces.key, erasures.spaceKey))
    .where(spaceKey === undefined ? undefined : eq(erasures.spaceKey, spaceKey))
    .orderBy(desc(erasures.key))
    .limit(1)
    .get();
}

export function completeErasures(db: Database, spaceKey: number, lastKey: number): void {
  db.delete(erasures)
    .where(and(eq(erasures.spaceKey, spaceKey), lte(erasures.key, lastKey)))
    .run();
}
