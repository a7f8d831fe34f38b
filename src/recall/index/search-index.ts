import type { Connection } from '@lancedb/lancedb';
import type { Database } from '../../archive/database.ts';
import { forgetOutgoing, type IndexVersion, indexVersion, startRebuild } from '../../archive/index-versions.ts';
import { type IndexStage, indexStages } from '../../archive/schema.ts';
import { listSpaces } from '../../archive/spaces.ts';
import type { ManifestFor } from '../../inference/manifest.ts';
import type { DownloadProgress } from '../../inference/model-files.ts';
import { RightOfWay } from '../../support/right-of-way.ts';
import { WorkerProcess } from '../../support/worker-process.ts';
import { IndexLane } from './index-lane.ts';
import { IndexReader } from './index-reader.ts';
import type { IndexWorkerSetup } from './index-worker.ts';
import { connectIndex, isOwnTable, stageVersion, tableName } from './layout.ts';
import { type IndexWorker, TableKeeper } from './table-keeper.ts';

export interface SearchIndexOptions extends IndexWorkerSetup {
  db: Database;
  onDownload: (progress: DownloadProgress) => void;
  onError: (error: unknown) => void;
}

export interface VectorTable {
  table: string;
  manifest: ManifestFor<'embedding'>;
}

/** Holds the indexes of about a million and a half passages. */
const READ_CACHE_MEGABYTES = 768;

/** The index of every space. It is read in this process, and written by a worker that gives way to queries. */
export class SearchIndex {
  readonly reader: IndexReader;
  /** Searches go before indexing and importing. */
  readonly searches = new RightOfWay();
  readonly lanes: Record<IndexStage, IndexLane>;
  readonly #options: SearchIndexOptions;
  readonly #connection: Connection;
  readonly #worker: IndexWorker;
  readonly #versions: Record<IndexStage, string>;
  readonly #keepers = new Map<string, TableKeeper>();
  /** The previous model's tables. Each answers until the new model's has all of its space. */
  readonly #outgoing = new Map<number, VectorTable>();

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
    const keywords = new IndexLane({
      db,
      onError,
      searches: this.searches,
      stage: 'keywords',
      keeperOf: (key) => this.#keeperOf(key, 'keywords'),
    });
    const vectors = new IndexLane({
      db,
      onError,
      searches: this.searches,
      stage: 'vectors',
      keeperOf: (key) => this.#keeperOf(key, 'vectors'),
      giveWay: (key) => keywords.settled(key),
      onDrained: (key) => this.#dropOutgoing(key),
    });
    this.lanes = { keywords, vectors };
  }

  tableOf(spaceKey: number, stage: IndexStage): string {
    return tableName(spaceKey, stage, this.#versions[stage]);
  }

  /** Where to search a space by meaning. After a change of model there are two tables for a while. */
  vectorTables(spaceKey: number): VectorTable[] {
    const current = { table: this.tableOf(spaceKey, 'vectors'), manifest: this.#options.model.manifest };
    const outgoing = this.#outgoing.get(spaceKey);
    return outgoing ? [current, outgoing] : [current];
  }

  /** Call it in the transaction that creates the space. */
  addSpace(spaceKey: number): void {
    for (const stage of indexStages) startRebuild(this.#options.db, spaceKey, stage, this.#freshVersion(stage));
  }

  wake(spaceKey: number): void {
    for (const stage of indexStages) this.lanes[stage].wake(spaceKey);
  }

  async settled(spaceKey: number): Promise<void> {
    await Promise.all(indexStages.map((stage) => this.lanes[stage].settled(spaceKey)));
  }

  async erase(spaceKey: number): Promise<void> {
    await Promise.all(indexStages.map((stage) => this.lanes[stage].erase(spaceKey)));
    await this.#dropOutgoing(spaceKey);
  }

  /** Work under way is dropped. It is still queued, and the next start takes it up. */
  async close(): Promise<void> {
    await Promise.all([...indexStages.map((stage) => this.lanes[stage].stop()), this.#worker.close()]);
    this.#connection.close();
  }

  #keeperOf(spaceKey: number, stage: IndexStage): TableKeeper {
    const name = this.tableOf(spaceKey, stage);
    const keeper = this.#keepers.get(name) ?? new TableKeeper({ name, stage }, this.#worker, this.reader);
    this.#keepers.set(name, keeper);
    return keeper;
  }

  #freshVersion(stage: IndexStage): IndexVersion {
    const model = stage === 'vectors' ? JSON.stringify(this.#options.model.manifest) : null;
    return { version: this.#versions[stage], model, outgoingVersion: null, outgoingModel: null };
  }

  async #dropOutgoing(spaceKey: number): Promise<void> {
    const outgoing = this.#outgoing.get(spaceKey);
    if (!outgoing) return;
    this.#outgoing.delete(spaceKey);
    this.reader.forget(outgoing.table);
    forgetOutgoing(this.#options.db, spaceKey);
    await this.#connection.dropTable(outgoing.table);
  }

  /** What takes the place of a stored version. Of the vector tables so far, the oldest is the most complete. */
  #successorOf(stored: IndexVersion | undefined, stage: IndexStage): IndexVersion {
    const fresh = this.#freshVersion(stage);
    const outgoingVersion = stored?.outgoingVersion ?? stored?.version;
    const outgoingModel = stored?.outgoingModel ?? stored?.model;
    const isReadable = outgoingModel && stageVersion(stage, JSON.parse(outgoingModel)) === outgoingVersion;
    return isReadable && outgoingVersion !== fresh.version ? { ...fresh, outgoingVersion, outgoingModel } : fresh;
  }

  /** Opens each space's tables. One that is missing, or was built another way, is queued for a rebuild. */
  async #openTables(): Promise<void> {
    const { db } = this.#options;
    const unused = new Set((await this.#connection.tableNames()).filter(isOwnTable));
    for (const { key } of listSpaces(db)) {
      for (const stage of indexStages) {
        const name = this.tableOf(key, stage);
        let stored = indexVersion(db, key, stage);
        if (stored?.version === this.#versions[stage] && unused.delete(name)) await this.reader.refresh(name);
        else {
          if (unused.delete(name)) await this.#connection.dropTable(name);
          stored = this.#successorOf(stored, stage);
          startRebuild(db, key, stage, stored);
        }
        const table = tableName(key, stage, stored.outgoingVersion ?? '');
        if (!stored.outgoingModel || !unused.delete(table)) continue;
        await this.reader.refresh(table);
        this.#outgoing.set(key, { table, manifest: JSON.parse(stored.outgoingModel) });
      }
    }
    for (const name of unused) await this.#connection.dropTable(name);
  }
}
