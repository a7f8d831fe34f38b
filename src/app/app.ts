import { type Logger, pino } from 'pino';
import { openDatabase } from '../archive/database.ts';
import { listSpaces } from '../archive/spaces.ts';
import type { Summariser } from '../context/summary/types.ts';
import { type ManifestFor, readManifest } from '../inference/manifest.ts';
import type { DownloadProgress } from '../inference/model-files.ts';
import { QueryModel } from '../inference/query-model.ts';
import { stageVersion } from '../recall/index/layout.ts';
import { SearchIndex } from '../recall/index/search-index.ts';
import { messageOf } from '../support/problem.ts';
import { configuredSummariser } from './context/configured-summariser.ts';
import { LiveContexts } from './context/live-contexts.ts';
import { DataFolder } from './data-folder.ts';
import { Importer } from './import/importer.ts';
import { RollingSummaries } from './session-memory/rolling-summaries.ts';
import type { Settings } from './settings.ts';
import type { Store } from './store.ts';

export interface AppHooks {
  onDownload?: (progress: DownloadProgress) => void;
}

export interface App extends Store {
  folder: DataFolder;
  embedder: QueryModel<ManifestFor<'embedding'>>;
  /** The same, or the previous model while its vectors still answer. */
  embedderFor(manifest: ManifestFor<'embedding'>): App['embedder'];
  reranker: QueryModel<ManifestFor<'reranking'>>;
  /** Undefined when the setting is `none`. */
  entailer?: QueryModel<ManifestFor<'entailment'>>;
  importer: Importer;
  contexts: LiveContexts;
  rolling: RollingSummaries;
  summariser?: Summariser;
  log: Logger;
  /** Loads the model, downloading it if need be, and takes up the indexing backlog. */
  warmUp(): Promise<void>;
  close(): Promise<void>;
}

export async function openApp(settings: Settings, { onDownload = () => {} }: AppHooks = {}): Promise<App> {
  const log = pino(
    { level: settings.logLevel, base: undefined, timestamp: pino.stdTimeFunctions.isoTime },
    process.stderr,
  );
  const model = { manifest: readManifest(settings.model, 'embedding'), folder: settings.modelDir };
  const embedder = new QueryModel(model, onDownload);
  const reranker = new QueryModel({ ...model, manifest: readManifest(settings.reranker, 'reranking') }, onDownload);
  const entailer =
    settings.entailer === 'none'
      ? undefined
      : new QueryModel({ ...model, manifest: readManifest(settings.entailer, 'entailment') }, onDownload);
  const embedders = new Map([[stageVersion('vectors', model.manifest), embedder]]);
  const summariser = await configuredSummariser(settings);
  const folder = new DataFolder(settings.data);
  try {
    const db = openDatabase(folder.archive);
    const warn = (message: string): void => log.warn(message);
    const index = await SearchIndex.open({ db, store: { location: folder.index }, model, onDownload, warn });
    const store: Store = { db, index, settings };
    const importer = new Importer(store, folder.uploads);
    const rolling = new RollingSummaries(db, () => app);
    const app: App = {
      ...store,
      folder,
      embedder,
      embedderFor(manifest): App['embedder'] {
        const version = stageVersion('vectors', manifest);
        const found = embedders.get(version) ?? new QueryModel({ ...model, manifest }, onDownload);
        embedders.set(version, found);
        return found;
      },
      reranker,
      entailer,
      importer,
      contexts: new LiveContexts(),
      rolling,
      summariser,
      log,
      async warmUp(): Promise<void> {
        await embedder
          .embed(['warm-up'], 'query')
          .catch((error) => log.warn(`Recall is by keyword only. ${messageOf(error)}`));
        for (const space of listSpaces(db)) index.wake(space.key);
        rolling.resume();
      },
      async close(): Promise<void> {
        await Promise.all([
          rolling.close(),
          importer.close(),
          ...[...embedders.values()].map((each) => each.close()),
          reranker.close(),
          entailer?.close(),
          index.close(),
        ]);
        db.$client.close();
        folder.release();
      },
    };
    return app;
  } catch (error) {
    folder.release();
    throw error;
  }
}
