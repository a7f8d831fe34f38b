import type { Connection } from '@lancedb/lancedb';
import { type Database, transaction } from '../../archive/database.ts';
import { dropTasksInSteps, edgeTask, taskPages } from '../../archive/index-queue.ts';
import {
  clearOutgoing,
  deleteTableRecord,
  forgetSpaceIndex,
  type IndexVersion,
  indexVersion,
  startRebuild,
  tableRecords,
} from '../../archive/index-versions.ts';
import { listSpaces } from '../../archive/spaces.ts';
import { type IndexStage, indexStages } from '../../archive/tables.ts';
import type { ManifestFor } from '../../inference/manifest.ts';
import { inSlices } from '../../support/time-slices.ts';
import { connectStore, dropIfExists, type IndexStore } from './index-store.ts';
import { PROBE_PREFIX } from './inspect-table.ts';
import { isOwnTable, PLACE_LENGTH, stageVersion, tableName } from './layout.ts';
import { type KeeperTools, TableKeeper } from './table-keeper.ts';

export interface VectorTable {
  table: string;
  manifest: ManifestFor<'embedding'>;
}

export interface SpaceTablesOptions extends KeeperTools {
  db: Database;
  store: IndexStore;
  manifest: ManifestFor<'embedding'>;
}

const KEYS_PER_DELETE = 5000;

/** Opens, replaces and drops each space's tables. */
export class SpaceTables {
  /** The previous model's tables. Each answers until the new model's has all of its space. */
  readonly outgoing = new Map<number, VectorTable>();
  readonly keepers = new Map<string, TableKeeper>();
  readonly #options: SpaceTablesOptions;
  readonly #versions: Record<IndexStage, string>;

  constructor(options: SpaceTablesOptions) {
    const { manifest } = options;
    this.#options = options;
    this.#versions = { keywords: stageVersion('keywords', manifest), vectors: stageVersion('vectors', manifest) };
  }

  nameOf(spaceKey: number, stage: IndexStage): string {
    return tableName(spaceKey, stage, this.#versions[stage]);
  }

  keeperOf(spaceKey: number, stage: IndexStage): TableKeeper {
    const name = this.nameOf(spaceKey, stage);
    const keeper = this.keepers.get(name) ?? new TableKeeper({ name, spaceKey, stage }, this.#options);
    this.keepers.set(name, keeper);
    return keeper;
  }

  add(spaceKey: number): void {
    for (const stage of indexStages) startRebuild(this.#options.db, spaceKey, stage, this.#freshVersion(stage));
  }

  /** Opens each space's tables. One that is missing, or was built another way, is queued for a rebuild. */
  async open(connection: Connection): Promise<void> {
    const { db, reader } = this.#options;
    const names = await connection.tableNames();
    const unused = new Set(names.filter((name) => isOwnTable(name) || name.startsWith(PROBE_PREFIX)));
    const unusedRecords = new Set(tableRecords(db).map(({ name }) => name));
    for (const { key } of listSpaces(db)) {
      for (const stage of indexStages) {
        const keeper = this.keeperOf(key, stage);
        const { name } = keeper.address;
        let stored = indexVersion(db, key, stage);
        unusedRecords.delete(name);
        if (stored?.version === this.#versions[stage] && unused.delete(name)) await keeper.open();
        else {
          if (unused.delete(name)) await connection.dropTable(name);
          stored = this.#successorOf(stored, stage);
          this.#queueAll(keeper, stored);
        }
        const table = tableName(key, stage, stored.outgoingVersion ?? '');
        if (!stored.outgoingModel || !unused.delete(table)) continue;
        unusedRecords.delete(table);
        await reader.refresh(table).catch((error) => reader.markUnreadable(table, error));
        this.outgoing.set(key, { table, manifest: JSON.parse(stored.outgoingModel) });
      }
    }
    for (const name of unused) await connection.dropTable(name);
    for (const name of unusedRecords) deleteTableRecord(db, name);
  }

  /** Call it in the keeper's turn. After a crash half-way, the table is found to be missing or damaged again. */
  async rebuild(keeper: TableKeeper): Promise<void> {
    const { spaceKey, stage, address } = keeper;
    await this.#drop(address.name);
    this.#queueAll(keeper, indexVersion(this.#options.db, spaceKey, stage) ?? this.#freshVersion(stage));
    this.#options.reader.forget(address.name);
    await this.#options.reader.reconnect();
  }

  async dropOutgoing(spaceKey: number): Promise<void> {
    await this.keeperOf(spaceKey, 'vectors').inTurn(async () => {
      const table = this.outgoing.get(spaceKey)?.table;
      if (!table) return;
      this.#options.reader.forget(table);
      clearOutgoing(this.#options.db, spaceKey);
      deleteTableRecord(this.#options.db, table);
      await this.#drop(table);
      this.outgoing.delete(spaceKey);
    });
  }

  /** Erases the previous model's table. If that fails it is dropped, which only costs hits until the rebuild is done. */
  async eraseOutgoing(spaceKey: number): Promise<void> {
    await this.keeperOf(spaceKey, 'vectors')
      .inTurn(() => this.#trimOutgoing(spaceKey))
      .catch(() => this.dropOutgoing(spaceKey));
  }

  async dropSpace(spaceKey: number): Promise<void> {
    const { db } = this.#options;
    for (const stage of indexStages) await inSlices(dropTasksInSteps(db, spaceKey, stage));
    forgetSpaceIndex(db, spaceKey);
    await this.dropOutgoing(spaceKey);
    for (const stage of indexStages) {
      const keeper = this.keeperOf(spaceKey, stage);
      await keeper.inTurn(async () => {
        this.#options.reader.forget(keeper.address.name);
        keeper.startOver(0);
        await this.#drop(keeper.address.name);
      });
    }
  }

  /** Keeps only the entries that still wait, unchanged, for the new model. It never hears of changes to the others. */
  async #trimOutgoing(spaceKey: number): Promise<void> {
    const { db, worker, beforeWrite } = this.#options;
    const name = this.outgoing.get(spaceKey)?.table;
    if (!name) return;
    const keeper = new TableKeeper({ name, spaceKey, stage: 'vectors' }, this.#options);
    const places = await worker.call('readPlaces', keeper.address);
    const unwanted = new Set(places.filter((_, at) => at % PLACE_LENGTH === 0));
    for await (const page of taskPages(db, spaceKey, 'vectors')) {
      for (const { entryKey, stale } of page) if (!stale) unwanted.delete(entryKey);
    }
    await beforeWrite?.();
    const keys = [...unwanted];
    for (let from = 0; from < keys.length; from += KEYS_PER_DELETE) {
      await keeper.remove(keys.slice(from, from + KEYS_PER_DELETE));
    }
    await keeper.rewrite();
  }

  async #drop(name: string): Promise<void> {
    await this.#options.beforeWrite?.();
    await dropIfExists(await connectStore(this.#options.store), name);
  }

  #queueAll(keeper: TableKeeper, version: IndexVersion): void {
    const { db } = this.#options;
    transaction(db, () => {
      startRebuild(db, keeper.spaceKey, keeper.stage, version);
      keeper.startOver(edgeTask(db, keeper.spaceKey, keeper.stage, 'last') ?? 0);
    });
  }

  #freshVersion(stage: IndexStage): IndexVersion {
    const model = stage === 'vectors' ? JSON.stringify(this.#options.manifest) : null;
    return { version: this.#versions[stage], model, outgoingVersion: null, outgoingModel: null };
  }

  /** What takes the place of a stored version. Of the vector tables so far, the oldest is the most complete. */
  #successorOf(stored: IndexVersion | undefined, stage: IndexStage): IndexVersion {
    const fresh = this.#freshVersion(stage);
    const outgoingVersion = stored?.outgoingVersion ?? stored?.version;
    const outgoingModel = stored?.outgoingModel ?? stored?.model;
    const isReadable = outgoingModel && stageVersion(stage, JSON.parse(outgoingModel)) === outgoingVersion;
    return isReadable && outgoingVersion !== fresh.version ? { ...fresh, outgoingVersion, outgoingModel } : fresh;
  }
}
