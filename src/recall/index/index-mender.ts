import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../archive/database.ts';
import { requeue } from '../../archive/index-queue.ts';
import { checkTable, type IndexFaults } from './check-table.ts';
import type { IndexReader } from './index-reader.ts';
import type { SpaceTables } from './space-tables.ts';
import type { IndexWorker, TableKeeper } from './table-keeper.ts';

export interface MenderOptions {
  db: Database;
  tables: SpaceTables;
  worker: IndexWorker;
  reader: IndexReader;
  wake: (spaceKey: number) => void;
  warn: (message: string) => void;
}

/** Looking for damage reads a whole table, so a stream of failing searches starts it only this often. */
const PAUSE_MS = 2000;
/** Should every new table be damaged at once, this keeps a lane from spinning. */
const AFTER_REBUILD_MS = 250;

/** Finds out why a table failed, and rebuilds it if its files are to blame. */
export class IndexMender {
  readonly #options: MenderOptions;
  readonly #suspects = new Set<string>();

  constructor(options: MenderOptions) {
    this.#options = options;
  }

  /** Runs work in the keeper's turn. If it fails on a damaged table, the table is dropped and its rebuild is queued. */
  change(keeper: TableKeeper, work: () => Promise<void>): Promise<void> {
    return keeper.inTurn(async () => {
      try {
        await work();
      } catch (error) {
        if (!(await this.#mend(keeper).catch(() => false))) throw error;
        await sleep(AFTER_REBUILD_MS);
      }
    });
  }

  /** A search could not read this table. */
  suspect(name: string): void {
    if (this.#suspects.has(name)) return;
    this.#suspects.add(name);
    const again = (): void => {
      this.#suspects.delete(name);
      if (this.#options.reader.faults.has(name)) this.suspect(name);
    };
    // Until it is settled, the reader's `faults` tell of it.
    this.#examine(name)
      .catch(() => {})
      .finally(() => setTimeout(again, PAUSE_MS).unref());
  }

  check(keeper: TableKeeper): Promise<IndexFaults> {
    return keeper.inTurn(() => checkTable(this.#options.db, this.#options.worker, keeper));
  }

  repair(keeper: TableKeeper): Promise<IndexFaults> {
    const { db, worker, wake } = this.#options;
    return keeper.inTurn(async () => {
      const faults = await checkTable(db, worker, keeper);
      if (faults.unreadable) await this.#rebuild(keeper, faults.unreadable);
      else requeue(db, keeper.spaceKey, keeper.stage, [...faults.missing, ...faults.extra, ...faults.duplicated]);
      keeper.skipped.clear();
      wake(keeper.spaceKey);
      return faults;
    });
  }

  /** Call it in the keeper's turn. Resolves to whether the table was damaged. */
  async #mend(keeper: TableKeeper): Promise<boolean> {
    const damage = await keeper.findDamage();
    if (damage) await this.#rebuild(keeper, damage);
    return damage !== undefined;
  }

  async #examine(name: string): Promise<void> {
    const { tables, worker, reader } = this.#options;
    const keeper = tables.keepers.get(name);
    if (keeper) {
      return keeper.inTurn(async () => {
        if (await this.#mend(keeper)) return;
        if (keeper.address.written > 0) await this.#reopen(name);
        else reader.forget(name);
      });
    }
    const [spaceKey] = [...tables.outgoing].find(([, { table }]) => table === name) ?? [];
    if (spaceKey === undefined) return reader.forget(name);
    const damage = await worker.call('findDamage', { name, stage: 'vectors', generation: '', written: 1 });
    await (damage ? tables.dropOutgoing(spaceKey) : this.#reopen(name));
  }

  /** What was read while the fault lasted may be in the cache. */
  async #reopen(name: string): Promise<void> {
    await this.#options.reader.reconnect();
    await this.#options.reader.refresh(name);
  }

  async #rebuild(keeper: TableKeeper, damage: string): Promise<void> {
    this.#options.warn(`The index table ${keeper.address.name} is damaged, and is being rebuilt: ${damage}`);
    await this.#options.tables.rebuild(keeper);
    this.#options.wake(keeper.spaceKey);
  }
}
