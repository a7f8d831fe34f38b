import { transaction } from '../../archive/database.ts';
import { type EntryHead, entryVersions } from '../../archive/entries.ts';
import { findSession, relabelSession, sessionsFromOrigin } from '../../archive/sessions.ts';
import { findSpace, spaceForReading } from '../../archive/spaces.ts';
import type { ExportPolicy } from '../../lifecycle/export/records.ts';
import { type ExclusionTest, exclusionTest } from '../../store/exclusions.ts';
import type { Store } from '../../store/store.ts';
import type { WorkerCalls, WorkerProcess } from '../../support/worker-process.ts';
import { formatOf } from '../../transcripts/formats.ts';
import type { Bookmark } from '../../transcripts/tails/find-bookmark.ts';
import type { Source } from '../../transcripts/types.ts';
import type { ImportObserver } from '../import/import-writer.ts';
import { markedProjectOf } from '../import/project-marker.ts';
import type { ImportResult } from '../import/schemas.ts';
import { storeImport } from '../import/store-import.ts';
import { LogEntries } from './log-entries.ts';
import type { LogProgress } from './log-read.ts';
import type { LogJob, SyncWorkerApi } from './sync-worker.ts';
import { releaseEntries, updateSyncedFile } from './synced-files.ts';
import type { SyncedFile } from './tables.ts';

/** A read keeps state in the worker, so its calls belong to one `session`. */
export interface ReadContext {
  store: Store;
  tables: ExportPolicy[];
  worker: WorkerCalls<SyncWorkerApi>;
  space: string;
}

export interface SyncContext extends ReadContext {
  worker: WorkerProcess<SyncWorkerApi>;
}

export interface SourceRead extends ImportResult {
  isTail: boolean;
  /** Some of it belongs to an excluded project. */
  isExcluded: boolean;
  /** It holds only sessions that were deleted. */
  isDeleted: boolean;
  progress?: LogProgress;
}

function firstOfTail({ store: { db }, space }: ReadContext, bookmark: Bookmark): EntryHead | undefined {
  const session = findSession(db, spaceForReading(db, space), bookmark.sessionId);
  const first = session && entryVersions(db, session.key, bookmark.firstMessageId, 'message')[0];
  // After a log was emptied, an id that is made from the words may name an older message.
  return first && first.createdAt < (bookmark.firstMessageTime ?? -Infinity) ? undefined : first;
}

/** How many of a file's sessions were stored, and how many left out because they were deleted. */
type Seen = Record<'admitted' | 'deleted', number>;

function observerFor({ store: { db, settings } }: ReadContext, seen: Seen, entries?: LogEntries): ImportObserver {
  // Chat apps rewrite their files, so there a message that changed was edited, and keeps its versions.
  const logEntries = (source: Source): LogEntries | undefined => (formatOf(source)?.tail ? entries : undefined);
  return {
    onDeleted: () => seen.deleted++,
    admits({ source, project }, stored): boolean {
      // Its first lines can hold a prompt, and not yet the project.
      if (source === 'claude-code' && !project && settings.exclude.length > 0) return false;
      // An OpenClaw log passes for pi's until a line gives it away.
      if (stored?.source === 'pi' && source === 'openclaw') relabelSession(db, stored.key, { source });
      seen.admitted++;
      return true;
    },
    aroundMessages(session, messages, write): void {
      const log = logEntries(session.source);
      if (log) log.aroundMessages(session, messages, write);
      else write();
    },
    aroundSummary(session, summary, write): void {
      const log = logEntries(session.source);
      if (log) log.aroundSummary(session, summary, write);
      else write();
    },
  };
}

async function storeJob(context: ReadContext, job: LogJob, entries?: LogEntries): Promise<Omit<SourceRead, 'isTail'>> {
  const { store, tables, worker, space } = context;
  const test = exclusionTest(store.settings.exclude);
  let excluded = 0;
  const isExcluded: ExclusionTest = (session, origin) => test(session, origin) && ++excluded > 0;
  const seen = { admitted: 0, deleted: 0 };
  const observer = observerFor(context, seen, entries);
  const options = { tables, space, project: await markedProjectOf(job.path), isExcluded, observer };
  const result = await storeImport(store, space, options, () => worker.call('next', job.name));
  return { ...result, isExcluded: excluded > 0, isDeleted: seen.deleted > 0 && seen.admitted === 0 };
}

/** Imports a file that is written as a whole. */
export async function readWholeFile(context: ReadContext, job: LogJob): Promise<SourceRead> {
  try {
    await context.worker.call('startFile', job);
    return { ...(await storeJob(context, job)), isTail: false };
  } finally {
    await context.worker.call('end', job.name).catch(() => {});
  }
}

/** Stores what a log has gained. Throws `TailReachesBack` if that takes a read without the bookmark. */
export async function readLog(context: ReadContext, job: LogJob, file: SyncedFile): Promise<SourceRead> {
  const { store, worker, space } = context;
  const { db, index } = store;
  const first = job.previous?.bookmark && firstOfTail(context, job.previous.bookmark);
  const previous = job.previous && (first ? job.previous : { ...job.previous, bookmark: undefined });
  const [session] = sessionsFromOrigin(db, spaceForReading(db, space), job.name, 1);
  try {
    const { kind, reached } = await worker.call('startLog', { ...job, previous, session });
    if (kind !== 'tail') {
      transaction(db, () => {
        if (kind === 'new') releaseEntries(db, file.key);
        // Should this read be cut short, the next one must be whole too.
        updateSyncedFile(db, file.key, { stamp: '', progress: JSON.stringify(reached) });
      });
    }
    const entries = new LogEntries(db, file.key, kind === 'tail' ? first : undefined);
    const result = await storeJob(context, job, entries);
    const progress = await worker.call('finishLog', job.name);
    // What was stored before its project was excluded stays.
    if (progress && !result.isExcluded) {
      transaction(db, () => entries.withdrawUnseen(context.tables));
      const spaceKey = findSpace(db, space);
      if (spaceKey) index.wake(spaceKey);
    }
    return { ...result, isTail: kind === 'tail', progress };
  } finally {
    await worker.call('end', job.name).catch(() => {});
  }
}
