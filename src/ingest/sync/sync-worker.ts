import { serveCalls } from '../../support/serve-calls.ts';
import { batchQueue } from '../import/batch-queue.ts';
import { eventSteps, fileSteps, type ImportJob } from '../import/file-steps.ts';
import { type KnownSession, type LogProgress, type LogRead, startLogRead } from './log-read.ts';
import { type OpenLog, openLog } from './open-log.ts';
import { listStoreSessions, openStoreLog } from './open-store-log.ts';

export interface LogJob extends ImportJob {
  /** Set when the log is one session of the SQLite store at `path`. */
  storeSession?: string;
  previous?: LogProgress;
  session?: KnownSession;
}

const queue = batchQueue();
const logs = new Map<string, { log: OpenLog; read?: LogRead }>();

/** A job goes by its `name`. */
const api = {
  listStoreSessions,
  startFile(job: ImportJob): void {
    queue.add(
      job.name,
      fileSteps(job, () => {}),
    );
  },
  async startLog(job: LogJob): Promise<Pick<LogRead, 'kind' | 'reached'>> {
    const { path, name, timeZone, storeSession, previous } = job;
    const inStore = storeSession !== undefined;
    const log = inStore
      ? openStoreLog(path, storeSession, { name, timeZone })
      : await openLog(path, timeZone, previous);
    logs.set(name, { log });
    const read = await startLogRead(log, previous, job.session);
    logs.set(name, { log, read });
    queue.add(name, eventSteps(read.events, job, { name, container: inStore ? 'store' : undefined }));
    return { kind: read.kind, reached: read.reached };
  },
  next: queue.next,
  finishLog: async (name: string): Promise<LogProgress | undefined> => logs.get(name)?.read?.finish(),
  async end(name: string): Promise<void> {
    const log = logs.get(name)?.log;
    logs.delete(name);
    await queue.end(name).finally(() => log?.close());
  },
};
export type SyncWorkerApi = typeof api;
serveCalls(api);
