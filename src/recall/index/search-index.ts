import type { Database } from '../../archive/database.ts';
import { indexVersion, tableRecord } from '../../archive/index-versions.ts';
import { type IndexStage, indexStages } from '../../archive/tables.ts';
import type { ManifestFor } from '../../inference/manifest.ts';
import type { DownloadProgress, ModelLocation } from '../../inference/model-files.ts';
import { messageOf, Problem } from '../../support/problem.ts';
import { RightOfWay } from '../../support/right-of-way.ts';
import { shareTurns } from '../../support/take-turns.ts';
import { repeatIfLost, WorkerProcess } from '../../support/worker-process.ts';
import type { IndexFaults } from './check-table.ts';
import { IndexLane, type LaneOptions } from './index-lane.ts';
import { IndexMender } from './index-mender.ts';
import { IndexReader, type ReaderHooks } from './index-reader.ts';
import { connectStore, faultOf, type IndexStore, STORE_VARIABLE } from './index-store.ts';
import { IndexTidier } from './index-tidier.ts';
import { tableName } from './layout.ts';
import { PassageEmbedder } from './passage-embedder.ts';
import { ReadConnection } from './read-connection.ts';
import { SpaceTables, type VectorTable } from './space-tables.ts';
import type { IndexWorker, TableKeeper } from './table-keeper.ts';

export type { IndexFaults, VectorTable };

/** What else a writer keeps in a store that read-only nodes share. */
export interface SharedStore {
  /** Brings the store's copy of the archive up to date. Throws if another writer has the store. */
  publish(): Promise<void>;
  /** Resolves when that copy holds nothing that was deleted. */
  erase(): Promise<void>;
}

export interface SearchIndexOptions {
  db: Database;
  store: IndexStore;
  model: ModelLocation<ManifestFor<'embedding'>>;
  shared?: SharedStore;
  /** Makes this the index of a read-only node, which changes no table. */
  following?: Pick<ReaderHooks, 'reopen'>;
  onDownload: (progress: DownloadProgress) => void;
  warn: (message: string) => void;
}

/** A store that hangs must not hang the searches. */
const REMOTE_READ_MS = 10_000;

/** The index of every space. It is read in this process, and written by workers that give way to queries. */
export class SearchIndex {
  readonly reader: IndexReader;
  /** Searches go before indexing and importing. */
  readonly searches = new RightOfWay();
  readonly lanes: Record<IndexStage, IndexLane>;
  readonly #options: SearchIndexOptions;
  readonly #worker: IndexWorker;
  readonly #embedder: PassageEmbedder;
  readonly #tables: SpaceTables;
  readonly #mender: IndexMender;
  readonly #tidier: IndexTidier;
  readonly #erasures = shareTurns();

  static async open(options: SearchIndexOptions): Promise<SearchIndex> {
    const { store, following } = options;
    const connection = await ReadConnection.create((cacheMegabytes) => connectStore(store, cacheMegabytes));
    const reader: IndexReader = new IndexReader(connection, {
      deadlineMs: store.options && REMOTE_READ_MS,
      describe: (error) => faultOf(store, error),
      ...(following ?? { onUnreadable: (name) => index.#mender.suspect(name) }),
    });
    const index: SearchIndex = new SearchIndex(options, reader);
    if (following) return index;
    await index.#tables.open(await connectStore(store));
    index.#tidier.survey([...index.#tables.keepers.values()]);
    return index;
  }

  private constructor(options: SearchIndexOptions, reader: IndexReader) {
    const { db, store, model, shared, onDownload, warn } = options;
    const worker: IndexWorker = new WorkerProcess({
      script: 'recall/index/index-worker.js',
      setup: model.manifest,
      background: true,
      // A batch is of bounded size. The other calls take time in proportion to their table.
      deadlineMs: (method) => (['write', 'dryRun', 'shape'].includes(method) ? 3 : 20) * 60_000,
      // LanceDB otherwise warns on standard error of each table that it creates.
      env: { LANCEDB_LOG: process.env.LANCEDB_LOG ?? 'error', [STORE_VARIABLE]: JSON.stringify(store) },
    });
    const embedder = new PassageEmbedder(model, onDownload);
    const { searches } = this;
    const beforeWrite = shared && ((): Promise<void> => shared.publish());
    const tables = new SpaceTables({
      db,
      store,
      manifest: model.manifest,
      worker,
      embedder,
      reader,
      searches,
      warn,
      beforeWrite,
    });
    this.reader = reader;
    this.#options = options;
    this.#worker = worker;
    this.#embedder = embedder;
    this.#tables = tables;
    this.#mender = new IndexMender({ db, tables, worker, reader, warn, wake: (key) => this.wake(key) });
    const change: LaneOptions['change'] = (keeper, work) => this.#mender.change(keeper, work);
    this.#tidier = new IndexTidier({ store, searches, change, warn });
    const laneOptions = (stage: IndexStage): LaneOptions => ({
      db,
      stage,
      searches,
      keeperOf: (key) => tables.keeperOf(key, stage),
      onWritten: (keeper) => this.#tidier.tidyAtRest(keeper),
      change,
      describe: (error) => faultOf(store, error),
      warn,
    });
    const keywords = new IndexLane(laneOptions('keywords'));
    const vectors = new IndexLane({
      ...laneOptions('vectors'),
      // The keyword lane reports its own faults.
      giveWay: (key) => keywords.settled(key).catch(() => {}),
      onDrained: (key) => tables.dropOutgoing(key),
    });
    this.lanes = { keywords, vectors };
  }

  tableOf(spaceKey: number, stage: IndexStage): string {
    return this.#tables.nameOf(spaceKey, stage);
  }

  /** Where to search a space by meaning, newest first. After a change of model there are two tables for a while. */
  vectorTables(spaceKey: number): VectorTable[] {
    const { db, model, following } = this.#options;
    const stored = following && indexVersion(db, spaceKey, 'vectors');
    if (stored) {
      // The writer's model counts, whichever this node was given.
      return [
        [stored.version, stored.model],
        [stored.outgoingVersion, stored.outgoingModel],
      ].flatMap(([version, json]) =>
        version && json ? { table: tableName(spaceKey, 'vectors', version), manifest: JSON.parse(json) } : [],
      );
    }
    const current = { table: this.tableOf(spaceKey, 'vectors'), manifest: model.manifest };
    const outgoing = this.#tables.outgoing.get(spaceKey);
    return outgoing ? [current, outgoing] : [current];
  }

  /** Why a search of the space may have missed something. Ask after the search. */
  warnings(spaceKey: number): string[] {
    const vectors = this.vectorTables(spaceKey).map(({ table }) => table);
    const keywords = this.tableOf(spaceKey, 'keywords');
    const fault = [keywords, ...vectors].map((name) => this.reader.faults.get(name)).find(Boolean);
    if (fault) return [`Part of the index cannot be read, so hits may be missing: ${fault}`];
    // While the previous model's vectors answer, nothing is missing.
    const needed = vectors.length > 1 ? [keywords] : [keywords, ...vectors];
    const isRebuilding = needed.some((name) => tableRecord(this.#options.db, name)?.rebuildUntil);
    return isRebuilding ? ['The index is being rebuilt from the archive, so hits may be missing.'] : [];
  }

  /** Whether this process has yet to make some of the space's entries searchable by keyword. */
  isBehind(spaceKey: number): boolean {
    return spaceKey > 0 && !this.#options.following && this.lanes.keywords.isBehind(spaceKey);
  }

  /** What holds indexing up, and what it has given up on. */
  errors(): string[] {
    const skipped = new Set([...this.#tables.keepers.values()].flatMap((keeper) => [...keeper.skipped])).size;
    const errors = Object.values(this.lanes).flatMap((lane) => lane.errors);
    for (const fault of this.reader.faults.values()) errors.push(`Part of the index cannot be read: ${fault}`);
    if (skipped > 0) errors.push(`Entries that cannot be indexed were left out: ${skipped}. Run "threadkeep doctor".`);
    return errors;
  }

  /** Call it in the transaction that creates the space. */
  addSpace(spaceKey: number): void {
    this.#tables.add(spaceKey);
  }

  /** Removes a deleted space's tables, tasks and versions. It is safe to repeat, also after a crash. */
  async dropSpace(spaceKey: number): Promise<void> {
    await this.#erasing(() => this.#tables.dropSpace(spaceKey));
  }

  wake(spaceKey: number): void {
    if (!this.#options.following) for (const stage of indexStages) this.lanes[stage].wake(spaceKey);
  }

  async settled(spaceKey: number): Promise<void> {
    await Promise.all(indexStages.map((stage) => this.lanes[stage].settled(spaceKey)));
  }

  /**
   * Resolves when no file holds anything that was deleted before this call. It waits for no backlog and for no other
   * space, and needs no model. It is safe to repeat, also after a crash.
   */
  async erase(spaceKey: number): Promise<void> {
    const eraseStage = (stage: IndexStage): Promise<void> => {
      const keeper = this.#tables.keeperOf(spaceKey, stage);
      return this.#erasures(keeper.address.name, () =>
        this.#mender.change(keeper, () => repeatIfLost(() => keeper.erase())),
      );
    };
    await this.#erasing(async () => {
      await Promise.all(indexStages.map(eraseStage));
      await this.#tables.eraseOutgoing(spaceKey);
      // Entries that were changed have left the tables, and wait to be indexed again.
      this.wake(spaceKey);
    });
  }

  /** Compares each stage with the archive, and changes nothing. */
  check(spaceKey: number): Promise<IndexFaults[]> {
    return this.#eachStage(spaceKey, (keeper) => this.#mender.check(keeper));
  }

  /** Queues what `check` finds, and resolves to that. `settled` waits for the work. */
  repair(spaceKey: number): Promise<IndexFaults[]> {
    return this.#eachStage(spaceKey, (keeper) => this.#mender.repair(keeper));
  }

  /** Indexing under way is dropped. It is still queued, and the next start takes it up. */
  async close(): Promise<void> {
    const stopping = [...indexStages.map((stage) => this.lanes[stage].stop()), this.#embedder.close()];
    await this.#tidier.stop(this.#tables.keepers.values());
    await Promise.all([...stopping, this.#worker.close()]);
    await Promise.all([...this.#tables.keepers.values()].map((keeper) => keeper.inTurn(async () => {})));
    this.reader.close();
  }

  #eachStage(spaceKey: number, work: (keeper: TableKeeper) => Promise<IndexFaults>): Promise<IndexFaults[]> {
    return Promise.all(indexStages.map((stage) => work(this.#tables.keeperOf(spaceKey, stage)))).catch((error) => {
      throw new Problem(503, `The index cannot be checked just now: ${messageOf(error)}`);
    });
  }

  async #erasing(work: () => Promise<void>): Promise<void> {
    const { shared, store } = this.#options;
    try {
      await work();
      if (shared) await this.#erasures('shared', () => shared.erase());
    } catch (error) {
      throw new Problem(503, `The index still holds it: ${faultOf(store, error)}`);
    }
  }
}
