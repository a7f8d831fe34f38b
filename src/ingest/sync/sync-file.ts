import { transaction } from '../../archive/database.ts';
import { findSession, relabelSession, sessionsFromOrigin } from '../../archive/sessions.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { moveTombstones } from '../../archive/tombstones.ts';
import { masked } from '../../store/store.ts';
import { hashJson, hashText } from '../../support/hash.ts';
import { Problem } from '../../support/problem.ts';
import { isMemoryNoteName } from '../../transcripts/read-transcript.ts';
import { noteId } from '../import/import-steps.ts';
import { kindOf } from '../import/open-transcripts.ts';
import type { FileStamp } from './file-stamp.ts';
import { stampOf } from './file-stamp.ts';
import { TailReachesBack } from './log-entries.ts';
import type { LogProgress } from './log-read.ts';
import { type ReadContext, readLog, readWholeFile, type SourceRead, type SyncContext } from './read-source.ts';
import type { LogJob } from './sync-worker.ts';
import { addSyncedFile, findSyncedFile, syncedFilesWithStamp, updateSyncedFile } from './synced-files.ts';
import type { SyncedFile } from './tables.ts';

const LOG_NAME = /\.(?:jsonl|ndjson)(?:\.[^\\/]*)?$/i;
/** Every log passes through these states. */
const JUST_BEGUN = /but the file holds no (?:user )?messages$/;

export interface SyncOutcome {
  /** New messages and summaries. */
  added: number;
  problem?: string;
  /** An earlier read already reported the problem, perhaps before a restart. */
  wasReported: boolean;
}

type Source = Pick<LogJob, 'path' | 'name' | 'notes' | 'storeSession' | 'modifiedAt'> & {
  stamp: string;
  isLog?: boolean;
};

const DELETED = 'deleted';

/** A log that stores nothing, because it is excluded or its session was deleted, is not read as it grows. */
function isSkipped({ store }: ReadContext, { excludedBy }: SyncedFile): boolean {
  return excludedBy === DELETED || excludedBy === hashJson(store.settings.exclude);
}

function isUpToDate(context: SyncContext, file: SyncedFile | undefined, stamp: string): boolean {
  return file?.stamp === stamp && (file.excludedBy === null || isSkipped(context, file));
}

/** The stamps of files start with the inode and the size. */
function hasGrown(before: string, after: string): boolean {
  const [[inode, size], [newInode, newSize]] = [before.split(' '), after.split(' ')];
  return inode === newInode && Number(newSize) > Number(size);
}

async function read(context: ReadContext, source: Source, file: SyncedFile): Promise<SourceRead | undefined> {
  const { timeZone, maskSecrets } = context.store.settings;
  const job = { ...source, timeZone, maskSecrets };
  if (!source.isLog) return readWholeFile(context, job);
  const mayContinue = file.stamp === '' || hasGrown(file.stamp, source.stamp);
  const previous: LogProgress | undefined = mayContinue && file.progress ? JSON.parse(file.progress) : undefined;
  if (mayContinue && isSkipped(context, file)) return undefined;
  return readLog(context, { ...job, previous }, file).catch((error: unknown) => {
    if (!(error instanceof TailReachesBack)) throw error;
    return readLog(context, { ...job, previous: previous && { ...previous, bookmark: undefined } }, file);
  });
}

function problemIn({ warnings, isExcluded }: SourceRead, name: string): string | undefined {
  const [first, ...others] = isExcluded ? [] : warnings.filter((warning) => !JUST_BEGUN.test(warning));
  return first && `${first.replace(`${name}: `, '')}${others.length > 0 ? ` (and ${others.length} more)` : ''}`;
}

async function syncSource(context: SyncContext, source: Source): Promise<SyncOutcome> {
  const { store, space } = context;
  const { name, stamp } = source;
  const file = findSyncedFile(store.db, space, name) ?? addSyncedFile(store.db, space, name);
  const unchanged = { added: 0, problem: file.problem ?? undefined, wasReported: file.problem !== null };
  if (isUpToDate(context, file, stamp)) return unchanged;
  const save = async (changes: Partial<SyncedFile>, found?: string): Promise<string | undefined> => {
    const problem = await masked(store, found);
    updateSyncedFile(store.db, file.key, { stamp, path: name, ...changes, problem: problem ?? null });
    return problem;
  };
  try {
    const result = await context.worker.session((worker) => read({ ...context, worker }, source, file));
    if (!result) return unchanged;
    if (result.isDeleted && !result.isExcluded) {
      await save({ path: null, progress: null, excludedBy: DELETED });
      return { added: 0, wasReported: false };
    }
    const changes = result.isExcluded
      ? { path: null, progress: null, excludedBy: hashJson(store.settings.exclude) }
      : { progress: result.progress ? JSON.stringify(result.progress) : null, excludedBy: null };
    const problem = await save(changes, result.isTail ? unchanged.problem : problemIn(result, name));
    return { added: result.messages + result.summaries, problem, wasReported: result.isTail && unchanged.wasReported };
  } catch (error) {
    // A fault in the content is recorded until the file changes. Any other error is retried.
    if (!(error instanceof Problem) || (error.status !== 422 && error.status !== 413)) throw error;
    return { added: 0, problem: await save({}, error.message), wasReported: false };
  }
}

async function syncStore(context: SyncContext, path: string, onlyId: string | undefined): Promise<SyncOutcome> {
  const total: SyncOutcome = { added: 0, wasReported: false };
  for (const session of await context.worker.call('listStoreSessions', path)) {
    if (onlyId !== undefined && session.id !== onlyId) continue;
    const [name, stamp] = [`${path}/${session.fileName}`, `store ${session.stamp}`];
    const outcome = await syncSource(context, {
      path,
      name,
      stamp,
      notes: false,
      isLog: true,
      storeSession: session.id,
    });
    total.added += outcome.added;
    total.problem ??= outcome.problem && `Session ${session.id}: ${outcome.problem}`;
    total.wasReported ||= outcome.wasReported;
  }
  return total;
}

/** Moves a renamed file's records to its new path, so that a renamed note is not stored twice. */
async function followRename({ store: { db }, space }: SyncContext, path: string, stamp: string): Promise<void> {
  for (const { key, path: before, problem } of syncedFilesWithStamp(db, space, stamp)) {
    // A file may have been refused for its name. One that still has its old path is a link.
    if (!before || problem || (await stampOf(before))?.stamp === stamp) continue;
    const spaceKey = spaceForReading(db, space);
    return transaction(db, () => {
      updateSyncedFile(db, key, { path, pathHash: hashText(path) });
      for (const session of sessionsFromOrigin(db, spaceKey, before)) {
        const id =
          session.id === noteId(before) && !findSession(db, spaceKey, noteId(path)) ? noteId(path) : session.id;
        relabelSession(db, session.key, { id, origin: path });
        moveTombstones(db, space, session.id, id);
      }
    });
  }
}

/**
 * Brings the archive up to date with one file. `isNamed`: the user named it, rather than a folder that holds it.
 * `sessionId`: of a store, the only session to read.
 */
export async function syncFile(
  context: SyncContext,
  path: string,
  file: FileStamp,
  { isNamed = false, sessionId }: { isNamed?: boolean; sessionId?: string } = {},
): Promise<SyncOutcome> {
  const { store, space } = context;
  const { stamp } = file;
  // An editor empties a file before it writes it.
  if (file.size === 0) return { added: 0, wasReported: false };
  if (!findSyncedFile(store.db, space, path)) await followRename(context, path, stamp);
  const kind = isUpToDate(context, findSyncedFile(store.db, space, path), stamp) ? undefined : await kindOf(path);
  if (kind === 'store') return syncStore(context, path, sessionId);
  const notes = isNamed || isMemoryNoteName(path);
  return syncSource(context, {
    path,
    name: path,
    stamp,
    modifiedAt: file.modifiedAt,
    notes,
    isLog: !kind && LOG_NAME.test(path),
  });
}
