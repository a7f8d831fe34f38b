import type { Connection } from '@lancedb/lancedb';
import type { Database } from '../../archive/database.ts';
import { enqueueRebuild, indexVersion } from '../../archive/index-queue.ts';
import { type IndexStage, indexStages } from '../../archive/schema.ts';
import { listSpaces } from '../../archive/spaces.ts';
import type { DownloadProgress } from '../../inference/model-files.ts';
import { WorkerProcess } from '../../support/worker-process.ts';
import { IndexLane } from './index-lane.ts';
import { IndexReader } from './index-reader.ts';
import type { IndexWorkerApi, IndexWorkerSetup } from './index-worker.ts';
import { connectIndex, stageVersion, tableName } from './layout.ts';

export interface SearchIndexOptions extends IndexWorkerSetup {
  db: Database;
  onDownload: (progress: DownloadProgress) => void;
  onError: (error: unknown) => void;
}

const READ_CACHE_MEGABYTES = 512;

/** The index of every space. It is read in this process, and written by a worker that gives way to queries. */
export class SearchIndex {
  readonly reader: IndexReader;
  readonly lanes: Record<IndexStage, IndexLane>;
  readonly #options: SearchIndexOptions;
  readonly #connection: Connection;
  readonly #worker: WorkerProcess<IndexWorkerApi, DownloadProgress>;
  readonly #versions: Record<IndexStage, string>;

  static async open(options: SearchIndexOptions): Promise<SearchIndex> {
    const index = new SearchIndex(options, await connectIndex(options.folder, READ_CACHE_MEGABYTES));
    await index.#openTables();
    return index;
  }

  private constructor(options: SearchIndexOptions, connection: Connection) {
    const { db, folder, model, onDownload, onError } = options;
    this.#options = options;
    this.#connection = connection;
    this.#versions = {
      keywords: stageVersion('keywords', model.manifest),
      vectors: stageVersion('vectors', model.manifest),
    };
    this.reader = new IndexReader(connection);
    this.#worker = new WorkerProcess({
      script: 'recall/index/index-worker.js',
      setup: { folder, model },
      background: true,
      // LanceDB otherwise warns on standard error of each table that it creates.
      env: { LANCEDB_LOG: process.env.LANCEDB_LOG ?? 'error' },
      onEvent: onDownload,
    });
    const lane = (stage: IndexStage, giveWay?: (spaceKey: number) => Promise<void>): IndexLane => {
      const tableOf = (spaceKey: number): string => this.tableOf(spaceKey, stage);
      return new IndexLane({ db, stage, worker: this.#worker, reader: this.reader, tableOf, giveWay, onError });
    };
    const keywords = lane('keywords');
    this.lanes = { keywords, vectors: lane('vectors', (spaceKey) => keywords.settled(spaceKey)) };
  }

  tableOf(spaceKey: number, stage: IndexStage): string {
    return tableName(spaceKey, stage, this.#versions[stage]);
  }

  /** Call it in the transaction that creates the space. */
  addSpace(spaceKey: number): void {
    for (const stage of indexStages) enqueueRebuild(this.#options.db, spaceKey, stage, this.#versions[stage]);
  }

  wake(spaceKey: number): void {
    for (const stage of indexStages) this.lanes[stage].wake(spaceKey);
  }

  async settled(spaceKey: number): Promise<void> {
    await Promise.all(indexStages.map((stage) => this.lanes[stage].settled(spaceKey)));
  }

  async erase(spaceKey: number): Promise<void> {
    await Promise.all(indexStages.map((stage) => this.lanes[stage].erase(spaceKey)));
  }

  /** Work under way is dropped. It is still queued, and the next start takes it up. */
  async close(): Promise<void> {
    await Promise.all([...indexStages.map((stage) => this.lanes[stage].stop()), this.#worker.close()]);
    this.#connection.close();
  }

  /** Opens each space's tables. One that is missing, or was built another way, is queued for a rebuild. */
  async #openTables(): Promise<void> {
    const { db } = this.#options;
    const unused = new Set(await this.#connection.tableNames());
    for (const space of listSpaces(db)) {
      for (const stage of indexStages) {
        const name = this.tableOf(space.key, stage);
        const version = this.#versions[stage];
        if (indexVersion(db, space.key, stage) === version && unused.delete(name)) await this.reader.refresh(name);
        else enqueueRebuild(db, space.key, stage, version);
      }
    }
    for (const name of unused) await this.#connection.dropTable(name);
  }
}
