import { and, eq, type SQL } from 'drizzle-orm';
import { type Database, transaction } from './database.ts';
import { enqueueSpace } from './index-queue.ts';
import { type IndexStage, indexVersions } from './schema.ts';

export type IndexVersion = Omit<typeof indexVersions.$inferSelect, 'spaceKey' | 'stage'>;

const ofStage = (spaceKey: number, stage: IndexStage): SQL | undefined =>
  and(eq(indexVersions.spaceKey, spaceKey), eq(indexVersions.stage, stage));

export function indexVersion(db: Database, spaceKey: number, stage: IndexStage): IndexVersion | undefined {
  return db.select().from(indexVersions).where(ofStage(spaceKey, stage)).get();
}

/** Queues all of a space for an empty index of this version. */
export function startRebuild(db: Database, spaceKey: number, stage: IndexStage, version: IndexVersion): void {
  transaction(db, () => {
    enqueueSpace(db, spaceKey, stage);
    db.delete(indexVersions).where(ofStage(spaceKey, stage)).run();
    db.insert(indexVersions)
      .values({ ...version, spaceKey, stage })
      .run();
  });
}

export function forgetOutgoing(db: Database, spaceKey: number): void {
  db.update(indexVersions)
    .set({ outgoingVersion: null, outgoingModel: null })
    .where(ofStage(spaceKey, 'vectors'))
    .run();
}
