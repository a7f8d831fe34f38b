import { and, desc, eq, lt } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import { prepared, transaction } from '../../archive/database.ts';
import { entryHead } from '../../archive/entries.ts';
import { entryContent } from '../../archive/ranking-reads.ts';
import { type DeletionKind, type DeletionRow, deletions } from '../../archive/tables.ts';
import { addItemsTombstone, tombstonesOf } from '../../archive/tombstones.ts';
import { decodeCursor, pageByKey } from '../../http/cursor.ts';
import type { Store } from '../../store/store.ts';
import { isoTime } from '../../store/times.ts';
import { hashText } from '../../support/hash.ts';
import { Problem } from '../../support/problem.ts';
import { takeTurns } from '../../support/take-turns.ts';
import { pendingErasures } from './erasures.ts';
import { messagesOf, type Plan, rulesOf, type SessionPlan } from './plan.ts';
import type { ForgetDeps } from './run-deletion.ts';
import type { DeletionList, DeletionListQuery } from './schemas.ts';

/** A space's deletions take turns, since each may take many transactions. Lifting one waits for its turn too. */
export const deletionTurns = prepared(takeTurns);

export function addDeletion(db: Database, space: string, kind: DeletionKind, counts: object): DeletionRow {
  const row = { spaceHash: hashText(space), kind, createdAt: Date.now(), counts: JSON.stringify(counts) };
  return db.insert(deletions).values(row).returning().get();
}

export function tombstonesOfPart(db: Database, space: string, part: SessionPlan): ReturnType<typeof tombstonesOf> {
  const summaries = [...part.entries.values()].filter(({ key, kind }) => kind === 'summary' && entryHead(db, key));
  const summaryTexts = summaries.map(({ key }): string => JSON.parse(entryContent(db, key)));
  return tombstonesOf(db, space, { ...part, messages: messagesOf(part), summaryTexts });
}

/** Notes the facts and checkpoints that a plan takes. */
export function recordItems(plan: Plan, deletionKey: number, space: string): void {
  const items = rulesOf(plan.tables).flatMap((rules) => rules.tombstones?.(plan) ?? []);
  addItemsTombstone(plan.db, deletionKey, space, items);
}

/** Newest first. */
function listDeletions(db: Database, space: string, limit: number, before?: number): DeletionRow[] {
  return db
    .select()
    .from(deletions)
    .where(and(eq(deletions.spaceHash, hashText(space)), before ? lt(deletions.key, before) : undefined))
    .orderBy(desc(deletions.key))
    .limit(limit)
    .all();
}

/** Its tombstones are deleted too. */
function removeDeletion(db: Database, space: string, key: number): boolean {
  const isIt = and(eq(deletions.spaceHash, hashText(space)), eq(deletions.key, key));
  return db.delete(deletions).where(isIt).run().changes > 0;
}

export function getDeletions({ db }: Store, space: string, { limit, cursor }: DeletionListQuery): DeletionList {
  const { rows, nextCursor } = pageByKey(listDeletions(db, space, limit + 1, decodeCursor(cursor, 1)?.[0]), limit);
  return {
    deletions: rows.map(({ key, kind, createdAt, counts }) => ({
      id: key,
      kind,
      createdAt: isoTime(createdAt),
      counts: JSON.parse(counts),
    })),
    erasing: rows.length > 0 && pendingErasures(db).some((erasure) => (erasure.space ?? space) === space),
    nextCursor,
  };
}

/** Lifting restores nothing. It lets files and clients store again what they still have. */
export async function liftDeletion(deps: ForgetDeps, space: string, id: number): Promise<void> {
  await deletionTurns(deps.db)(space, async () =>
    transaction(deps.db, () => {
      if (!removeDeletion(deps.db, space, id)) throw new Problem(404, `Space "${space}" has no deletion ${id}.`);
      for (const rules of rulesOf(deps.tables)) rules.afterLift?.(deps.db, space);
    }),
  );
  deps.onLifted();
}
