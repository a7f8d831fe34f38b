import { setImmediate } from 'node:timers/promises';
import { and, count, desc, eq, gt, inArray, isNull, max, min, type SQL, sql } from 'drizzle-orm';
import type { Steps } from '../support/time-slices.ts';
import { type Database, inJson, prepared } from './database.ts';
import { type EntryRow, entries, type IndexStage, indexStages, indexTasks, sessions } from './tables.ts';
import { withoutRecalled } from './without-recalled.ts';

export interface IndexBatch {
  sequences: number[];
  /** Entries whose rows must leave the index. */
  staleKeys: number[];
  /** Entries whose rows must enter it. */
  entries: EntryRow[];
}

const ofLane = (spaceKey: number, stage: IndexStage): SQL | undefined =>
  and(eq(indexTasks.stage, stage), eq(indexTasks.spaceKey, spaceKey));

// Replacing a task gives it a new sequence number, so a batch that is under way cannot complete it by mistake.
const insertTask = prepared((db) =>
  db.$client.prepare(
    'insert or replace into index_tasks (space_key, stage, entry_key, created_at, stale) values (?, ?, ?, ?, ?)',
  ),
);

/** Call it in the transaction that changes the entry. */
export function enqueueEntry(
  db: Database,
  spaceKey: number,
  entry: Pick<EntryRow, 'key' | 'createdAt' | 'role'>,
  change: 'new' | 'changed',
): void {
  for (const stage of indexStages) {
    if (stage === 'vectors' && entry.role === 'tool') continue;
    insertTask(db).run(spaceKey, stage, entry.key, entry.createdAt, Number(change === 'changed'));
  }
}

/** For an index that is empty. Tasks that wait already stay as they are, since they tell which entries have changed. */
export function enqueueSpace(db: Database, spaceKey: number, stage: IndexStage): void {
  db.run(sql`insert or ignore into ${indexTasks} (space_key, stage, entry_key, created_at, stale)
    select ${sessions.spaceKey}, ${stage}, ${entries.key}, ${entries.createdAt}, 0
    from ${sessions} join ${entries} on ${entries.sessionKey} = ${sessions.key}
    where ${and(eq(sessions.spaceKey, spaceKey), isNull(entries.supersededAt))}`);
}

/** The newest waiting entries, up to a number and a size. They stay queued until `completeBatch`. */
export function claimBatch(
  db: Database,
  spaceKey: number,
  stage: IndexStage,
  limit: { entries: number; bytes: number; sequence?: number },
): IndexBatch {
  const tasks = db
    .select({
      sequence: indexTasks.sequence,
      entryKey: indexTasks.entryKey,
      stale: indexTasks.stale,
      bytes: sql<number | null>`octet_length(${entries.content})`,
    })
    .from(indexTasks)
    .leftJoin(entries, eq(entries.key, indexTasks.entryKey))
    // The plus keeps SQLite on the index that gives the order.
    .where(and(ofLane(spaceKey, stage), sql`+${indexTasks.sequence} <= ${limit.sequence ?? Number.MAX_SAFE_INTEGER}`))
    .orderBy(desc(indexTasks.createdAt), desc(indexTasks.sequence))
    .limit(limit.entries)
    .all();
  let bytes = 0;
  const claimed = tasks.filter((task) => {
    const fits = bytes < limit.bytes;
    bytes += task.bytes ?? 0;
    return fits;
  });
  const sequences = claimed.map((task) => task.sequence);
  const keys = claimed.map((task) => task.entryKey);
  return {
    sequences,
    staleKeys: claimed.filter((task) => task.stale).map((task) => task.entryKey),
    entries: db
      .select()
      .from(entries)
      .where(and(inJson(entries.key, keys), isNull(entries.supersededAt)))
      .all()
      .map((entry) => withoutRecalled(db, entry)),
  };
}

/** Call it before the index is written. After a crash between its commit and ours, the retry must not add rows twice. */
export function markStale(db: Database, sequences: number[]): void {
  db.update(indexTasks)
    .set({ stale: true })
    .where(and(inJson(indexTasks.sequence, sequences), eq(indexTasks.stale, false)))
    .run();
}

/** False once any of their entries has been changed or deleted. */
export function areQueued(db: Database, sequences: number[]): boolean {
  const queued = db.select({ count: count() }).from(indexTasks).where(inJson(indexTasks.sequence, sequences)).get();
  return queued?.count === sequences.length;
}

export function completeBatch(db: Database, { sequences }: IndexBatch): void {
  db.delete(indexTasks).where(inJson(indexTasks.sequence, sequences)).run();
}

export interface QueuedTask {
  sequence: number;
  entryKey: number;
  stale: boolean;
}

const TASKS_PER_PAGE = 5000;

/** A space's tasks, oldest first. Other work runs between two pages. */
export async function* taskPages(db: Database, spaceKey: number, stage: IndexStage): AsyncGenerator<QueuedTask[]> {
  for (let after = 0; ; await setImmediate()) {
    const page = db
      .select({ sequence: indexTasks.sequence, entryKey: indexTasks.entryKey, stale: indexTasks.stale })
      .from(indexTasks)
      .where(and(ofLane(spaceKey, stage), gt(indexTasks.sequence, after)))
      .orderBy(indexTasks.sequence)
      .limit(TASKS_PER_PAGE)
      .all();
    const last = page.at(-1);
    if (!last) return;
    after = last.sequence;
    yield page;
  }
}

/** Completes those of the tasks that have nothing to add, because their entries are deleted or superseded. */
export function completeRemovals(db: Database, sequences: number[]): void {
  const isLive = sql`exists (select 1 from ${entries} where ${entries.key} = ${indexTasks.entryKey} and superseded_at is null)`;
  db.delete(indexTasks)
    .where(and(inJson(indexTasks.sequence, sequences), sql`not ${isLive}`))
    .run();
}

export function countTasks(db: Database, spaceKey: number, stage: IndexStage): number {
  return db.select({ count: count() }).from(indexTasks).where(ofLane(spaceKey, stage)).get()?.count ?? 0;
}

/** The sequence number of the task that has waited longest, or of the latest. Undefined when none waits. */
export function edgeTask(
  db: Database,
  spaceKey: number,
  stage: IndexStage,
  edge: 'first' | 'last',
): number | undefined {
  const sequence = (edge === 'first' ? min : max)(indexTasks.sequence);
  return db.select({ sequence }).from(indexTasks).where(ofLane(spaceKey, stage)).get()?.sequence ?? undefined;
}

export function dropTasks(db: Database, spaceKey: number, stage: IndexStage): void {
  db.delete(indexTasks).where(ofLane(spaceKey, stage)).run();
}

export function* dropTasksInSteps(db: Database, spaceKey: number, stage: IndexStage): Steps {
  const some = db.select({ sequence: indexTasks.sequence }).from(indexTasks).where(ofLane(spaceKey, stage)).limit(1000);
  while (db.delete(indexTasks).where(inArray(indexTasks.sequence, some)).run().changes > 0) yield;
}

/** Those of these entries that a stage should know of: each one's key and hash. */
export function indexableEntries(db: Database, keys: number[], stage: IndexStage): [number, string][] {
  return db.$client
    .prepare<[string], [number, string]>(
      `select key, hash from entries where key in (select value from json_each(?))
       and superseded_at is null ${stage === 'vectors' ? "and role is not 'tool'" : ''}`,
    )
    .raw()
    .all(JSON.stringify(keys));
}

/** Has these entries' rows removed, and written anew for those that are live. */
export function requeue(db: Database, spaceKey: number, stage: IndexStage, keys: number[]): void {
  db.run(sql`insert or replace into ${indexTasks} (space_key, stage, entry_key, created_at, stale)
    select ${spaceKey}, ${stage}, value, 0, 1 from json_each(${JSON.stringify(keys)})`);
}
