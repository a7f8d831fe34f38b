import { rmSync } from 'node:fs';
import { pino } from 'pino';
import { openDatabase } from '../archive/database.ts';
import { listSpaces } from '../archive/spaces.ts';
import { AuditQueue } from '../features/audits/audit-limits.ts';
import type { AuditDeps } from '../features/audits/audit-tools.ts';
import { claimChecker } from '../features/audits/claim-checker.ts';
import { Digester } from '../features/digests/digester.ts';
import { saveWriterKey } from '../features/keys/queries.ts';
import { type ContextDeps, LiveContexts } from '../features/live-context/live-contexts.ts';
import { configuredSummariser } from '../features/models/configured-summariser.ts';
import { localModels } from '../features/models/local-models.ts';
import { RepositorySurvey } from '../features/repositories/survey.ts';
import { RollingSummaries } from '../features/rolling-summaries/rolling-summaries.ts';
import type { SearchDeps } from '../features/search/query-models.ts';
import { WorkerHealth } from '../features/status/worker-health.ts';
import type { DownloadHooks } from '../inference/query-model.ts';
import { Importer } from '../ingest/import/importer.ts';
import { LiveSync } from '../ingest/sync/live-sync.ts';
import { Eraser } from '../lifecycle/forget/eraser.ts';
import type { ForgetDeps } from '../lifecycle/forget/run-deletion.ts';
import { openIndex, type Replication } from '../lifecycle/replica/open-index.ts';
import { readerSettings } from '../lifecycle/replica/reader-settings.ts';
import { DataFolder } from '../store/data-folder.ts';
import { Jobs } from '../store/jobs.ts';
import type { Settings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { messageOf } from '../support/problem.ts';
import { declaredTables as tables } from './declared-tables.ts';

export type AppHooks = Partial<DownloadHooks>;

/** The parts of a running service. Only this folder sees them all: a feature is handed the ones that it needs. */
export interface App {
  store: Store;
  folder: DataFolder;
  search: SearchDeps;
  audits: AuditDeps;
  context: ContextDeps;
  forgetting: ForgetDeps;
  importer: Importer;
  rolling: RollingSummaries;
  sync: LiveSync;
  survey: RepositorySurvey;
  workers: WorkerHealth;
  /** Only with an index in an object store. */
  replication?: Replication;
  /** Starts to load the model, downloading it if need be, and takes up the indexing backlog. */
  warmUp(): void;
  close(): Promise<void>;
}

export async function openApp(
  given: Settings,
  { onDownload = () => {}, waitForDownloads }: AppHooks = {},
): Promise<App> {
  const settings = given.readOnlyNode ? readerSettings(given) : given;
  const log = pino(
    { level: settings.logLevel, base: undefined, timestamp: pino.stdTimeFunctions.isoTime },
    process.stderr,
  );
  const models = localModels(settings, { onDownload, waitForDownloads });
  const { embedder, embedderFor, reranker, entailer } = models;
  const summariser = await configuredSummariser(settings);
  const folder = new DataFolder(settings.data);
  const release = (): void => {
    folder.release();
    if (settings.readOnlyNode) rmSync(settings.data, { recursive: true, force: true });
  };
  try {
    const db = openDatabase(folder.archive);
    const model = { manifest: embedder.manifest, folder: settings.modelDir };
    const warn = (message: string): void => log.warn(message);
    const { index, replication } = await openIndex(
      { db, tables, saveWriterKey, model, onDownload, warn },
      settings,
      folder,
    );
    const store: Store = { db, index, jobs: new Jobs(db), settings, log };
    const audits: AuditDeps = { ...store, embedder, entailer, summariser, auditQueue: new AuditQueue() };
    const contexts = new LiveContexts();
    const importer = new Importer(store, tables, folder.uploads);
    const rolling = new RollingSummaries(audits);
    const digester = new Digester(store);
    const sync = new LiveSync(store, tables);
    const survey = new RepositorySurvey(store);
    const workers = new WorkerHealth(models, log);
    let isClosed = false;
    const eraser = new Eraser(store);
    return {
      store,
      folder,
      search: { ...store, embedder, embedderFor, reranker },
      audits,
      context: {
        ...store,
        contexts,
        summariser,
        newChecker: () => claimChecker(audits, settings.compactionAuditSeconds),
      },
      forgetting: {
        ...store,
        tables,
        eraser,
        onDeleted: (space) => {
          contexts.noteDeletion(space);
          survey.forgetLooks();
        },
        onLifted: () => sync.rescan(),
      },
      importer,
      rolling,
      sync,
      survey,
      workers,
      replication,
      warmUp(): void {
        // Without the hold, the index worker would download the same model at the same time.
        index.lanes.vectors
          .holdDuring(() => embedder.embed(['warm-up'], 'query'))
          .catch((error) => isClosed || log.warn(`Recall is by keyword only. ${messageOf(error)}`));
        for (const space of listSpaces(db)) index.wake(space.key);
        rolling.resume();
        digester.resume();
        survey.start();
      },
      async close(): Promise<void> {
        isClosed = true;
        workers.close();
        digester.close();
        survey.close();
        await sync.close();
        await Promise.all([rolling.close(), importer.close(), models.close(), index.close(), store.jobs.close()]);
        await replication?.close();
        await eraser.close();
        release();
      },
    };
  } catch (error) {
    release();
    throw error;
  }
}
