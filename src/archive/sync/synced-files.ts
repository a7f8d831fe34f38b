import { and, eq, type SQL } from 'drizzle-orm';
import { hashText } from '../../support/hash.ts';
import type { Database } from '../database.ts';
import { sessions } from '../schema.ts';
import { type SyncedFile, syncedEntries, syncedFiles, syncedSessions } from './schema.ts';

export function findSyncedFile(db: Database, space: string, path: string): SyncedFile | undefined {
  const isFile = and(eq(syncedFiles.space, space), eq(syncedFiles.pathHash, hashText(path)));
  return db.select().from(syncedFiles).where(isFile).get();
}

export function syncedFilesWithStamp(db: Database, space: string, stamp: string): SyncedFile[] {
  const isAlike = and(eq(syncedFiles.space, space), eq(syncedFiles.stamp, stamp));
  return db.select().from(syncedFiles).where(isAlike).all();
}

export function addSyncedFile(db: Database, space: string, path: string): SyncedFile {
  const file = { space, pathHash: hashText(path), stamp: '' };
  return db.insert(syncedFiles).values(file).returning().get();
}

export function updateSyncedFile(db: Database, key: number, changes: Partial<SyncedFile>): void {
  db.update(syncedFiles).set(changes).where(eq(syncedFiles.key, key)).run();
}

/** For a file that was rewritten: what it said before is now history that no later line may take back. */
export function releaseEntries(db: Database, fileKey: number): void {
  db.delete(syncedEntries).where(eq(syncedEntries.fileKey, fileKey)).run();
}

function isSession(space: string, id: string): SQL | undefined {
  return and(eq(syncedSessions.space, space), eq(syncedSessions.idHash, hashText(id)));
}

export function wasSynced(db: Database, space: string, id: string): boolean {
  return db.select().from(syncedSessions).where(isSession(space, id)).get() !== undefined;
}

export function markSynced(db: Database, space: string, id: string): void {
  const session = { space, idHash: hashText(id) };
  db.insert(syncedSessions).values(session).onConflictDoNothing().run();
}

export function unmarkSynced(db: Database, space: string, id: string): void {
  db.delete(syncedSessions).where(isSession(space, id)).run();
}

/** Changes what a session's file decides, and an import never does. */
export function relabelSession(
  db: Database,
  key: number,
  labels: Partial<Pick<typeof sessions.$inferSelect, 'id' | 'source' | 'origin'>>,
): void {
  db.update(sessions).set(labels).where(eq(sessions.key, key)).run();
}
