import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Database, transaction } from '../../archive/database.ts';
import {
  areQueued,
  completeBatch,
  completeRemovals,
  type IndexBatch,
  markStale,
  taskPages,
} from '../../archive/index-queue.ts';
import { deleteTableRecord, saveTableRecord, tableRecord } from '../../archive/index-versions.ts';
import type { EntryRow, IndexStage, IndexTableRow } from '../../archive/tables.ts';
import { messageOf } from '../../support/problem.ts';
import type { RightOfWay } from '../../support/right-of-way.ts';
import { takeTurns } from '../../support/take-turns.ts';
import type { WorkerProcess } from '../../support/worker-process.ts';
import { findFailingEntries } from './find-failing-entries.ts';
import type { IndexReader } from './index-reader.ts';
import type { IndexWorkerApi } from './index-worker.ts';
import type { TableAddress } from './inspect-table.ts';
import type { PassageEmbedder } from './passage-embedder.ts';
import { hasLongTail, isBloated, MAX_FILES } from './table-shape.ts';

export type IndexWorker = WorkerProcess<IndexWorkerApi>;

export interface KeeperTools {
  db: Database;
  worker: IndexWorker;
  embedder: PassageEmbedder;
  reader: IndexReader;
  searches: RightOfWay;
  warn: (message: string) => void;
  /** Only for a store that read-only nodes share. */
  beforeWrite?: () => Promise<void>;
}

/** A batch that needs no more than the table. */
export interface PreparedBatch extends IndexBatch {
  vectors?: Float32Array;
  /** How often the table had been erased or dropped when the batch was claimed. */
  erasures: number;
}

function blankRecord(name: string): IndexTableRow {
  return { name, generation: randomUUID(), written: 0, shown: 0, rebuildUntil: 0 };
}

/** Read-only nodes ask for the writer's latest version twice a second. */
const FOLLOWERS_MOVE_ON_MS = 1500;
/** In a bulk import, new rows appear this often, or less often if merging would take over a fifth of the time. */
const MERGE_PACE = { leastMs: 3000, timesLastMerge: 4 };

/**
 * Decides when a table is merged or tidied, and when searches see its new rows.
 * They only ever see a version that is quick to search, so a bulk import doesn't slow them down.
 */
export class TableKeeper {
  /** Tasks that are written, but that searches don't see yet. */
  unseen?: { count: number; firstSequence: number; lastSequence: number };
  /** As of the last write. */
  rows = 0;
  /** The latest run of `tidy`. */
  tidying?: Promise<void>;
  /** The keys of entries that were left out, because they always fail. */
  readonly skipped = new Set<number>();
  readonly spaceKey: number;
  readonly stage: IndexStage;
  readonly #tools: KeeperTools;
  readonly #inTurn = takeTurns();
  #record: IndexTableRow;
  #erasures = 0;
  #lastMergeMs = 0;
  #shownAt = Date.now();

  constructor({ name, spaceKey, stage }: { name: string; spaceKey: number; stage: IndexStage }, tools: KeeperTools) {
    this.spaceKey = spaceKey;
    this.stage = stage;
    this.#tools = tools;
    this.#record = tableRecord(tools.db, name) ?? blankRecord(name);
  }

  get address(): TableAddress {
    return { ...this.#record, stage: this.stage };
  }

  get rebuildUntil(): number {
    return this.#record.rebuildUntil;
  }

  /** Whatever changes or checks the table runs through this. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn('', work);
  }

  async open(): Promise<void> {
    await this.#refresh().catch((error) => this.#tools.reader.markUnreadable(this.#record.name, error));
  }

  /** Call this when the table is gone. The tasks up to `rebuildUntil` rebuild it. */
  startOver(rebuildUntil: number): void {
    const { name } = this.#record;
    deleteTableRecord(this.#tools.db, name);
    this.#record = blankRecord(name);
    if (rebuildUntil > 0) this.#save({ rebuildUntil });
    this.unseen = undefined;
    this.#erasures++;
    this.skipped.clear();
  }

  endRebuild(): void {
    this.#save({ rebuildUntil: 0 });
  }

  /** Embeds a batch that was claimed just now. That takes long, so it is not done in the keeper's turn. */
  async prepare(batch: IndexBatch): Promise<PreparedBatch> {
    const { worker, embedder } = this.#tools;
    const claimed = { ...batch, erasures: this.#erasures };
    if (this.stage === 'keywords') return claimed;
    const embed = async (entries: EntryRow[]): Promise<Float32Array> =>
      embedder.embed(await worker.call('passageTexts', entries));
    return embed(batch.entries).then(
      (vectors) => ({ ...claimed, vectors }),
      async (error) => {
        const entries = await this.#withoutFailing(batch.entries, embed, error);
        return { ...claimed, entries, vectors: await embed(entries) };
      },
    );
  }

  /** Writes the batch's rows and completes its tasks. */
  async write(batch: PreparedBatch): Promise<void> {
    const { db, searches, beforeWrite } = this.#tools;
    const { sequences } = batch;
    // It would put back what was erased since it was claimed. Its other tasks are still queued.
    if (batch.erasures !== this.#erasures && !areQueued(db, sequences)) return;
    await beforeWrite?.();
    markStale(db, sequences);
    const written = await this.#writeRows(batch);
    await searches.giveWay();
    transaction(db, () => {
      completeBatch(db, batch);
      this.#save({ written });
    });
    this.unseen = {
      count: (this.unseen?.count ?? 0) + sequences.length,
      firstSequence: Math.min(this.unseen?.firstSequence ?? Infinity, ...sequences),
      lastSequence: Math.max(this.unseen?.lastSequence ?? 0, ...sequences),
    };
  }

  /** Why the table's files cannot be read, if they can't. Throws when that cannot be told just now. */
  async findDamage(): Promise<string | undefined> {
    const { worker } = this.#tools;
    try {
      return await worker.call('findDamage', this.address);
    } catch (error) {
      // A corrupt file can make native code abort.
      if (!/ended \(SIG(ABRT|SEGV|BUS|ILL)\)/.test(messageOf(error))) throw error;
      await worker.call('proveStore');
      return messageOf(error);
    }
  }

  /** Lets searches see what was written. While more is to come, a merge that this needs may be put off. */
  async show(isMoreToCome: boolean): Promise<void> {
    if (!this.unseen) return;
    const { worker } = this.#tools;
    let shape = await worker.call('shape', this.address);
    this.rows = shape.rows;
    const needsMerge = hasLongTail(shape, this.stage);
    const pause = Math.max(MERGE_PACE.leastMs, this.#lastMergeMs * MERGE_PACE.timesLastMerge);
    if (needsMerge && isMoreToCome && Date.now() - this.#shownAt < pause) return;
    if (!isBloated(shape) && (needsMerge || shape.files > MAX_FILES)) {
      // Without an index every row is in the tail, and a merge copies no more than gathering would.
      if (needsMerge || shape.tailRows === shape.rows) await this.#merge();
      else await worker.call('maintain', this.address, 'gatherTail');
      shape = await worker.call('shape', this.address);
    }
    // Before the write counts as done, so that a service that is stopped after each write stays in bounds too.
    await (isBloated(shape) ? this.tidy() : this.#refresh());
  }

  /** Leaves the table as a fresh build would be: merged, and with no old version. */
  tidy(): Promise<void> {
    this.tidying = this.#tidy();
    return this.tidying;
  }

  /** Leaves no file that holds a deleted entry, or a changed one as it was. It waits for no queue, and needs no model. */
  async erase(): Promise<void> {
    const { db, beforeWrite } = this.#tools;
    this.#erasures++;
    await beforeWrite?.();
    for await (const page of taskPages(db, this.spaceKey, this.stage)) {
      const stale = page.filter((task) => task.stale);
      if (stale.length === 0) continue;
      await this.remove(stale.map(({ entryKey }) => entryKey));
      completeRemovals(
        db,
        stale.map(({ sequence }) => sequence),
      );
    }
    await this.rewrite();
  }

  async remove(keys: number[]): Promise<void> {
    const written = await this.#tools.worker.call('remove', this.address, keys);
    if (written !== this.#record.written) this.#save({ written });
  }

  /** Takes the rows that were removed off the disk. */
  async rewrite(): Promise<void> {
    await this.#tools.worker.call('maintain', this.address, 'rewrite');
    if (this.#record.written > 0) await this.#refresh();
    await this.#removeOldVersions();
  }

  async #tidy(): Promise<void> {
    const { worker, beforeWrite } = this.#tools;
    if (this.#record.written === 0) return;
    const start = Date.now();
    await beforeWrite?.();
    await worker.call('maintain', this.address, 'mergeFully');
    this.#lastMergeMs = Date.now() - start;
    await this.#refresh();
    if (beforeWrite) await sleep(FOLLOWERS_MOVE_ON_MS);
    await this.#removeOldVersions();
  }

  async #removeOldVersions(): Promise<void> {
    const { worker, searches, beforeWrite } = this.#tools;
    await beforeWrite?.();
    // Searches that began on an old version finish first. One that takes too long starts again on the latest.
    await searches.giveWay();
    await worker.call('maintain', this.address, 'removeOldVersions');
    if (this.#record.written > 0) await this.#refresh();
  }

  async #writeRows({ staleKeys, entries, vectors }: PreparedBatch): Promise<number> {
    const { worker } = this.#tools;
    try {
      return await worker.call('write', this.address, staleKeys, entries, vectors);
    } catch (error) {
      if (vectors) throw error;
      const rest = await this.#withoutFailing(entries, (some) => worker.call('dryRun', some), error);
      return worker.call('write', this.address, [...staleKeys, ...rest.map(({ key }) => key)], rest);
    }
  }

  /** The entries that are not to blame for `error`. Throws it again if none is. */
  async #withoutFailing(
    entries: EntryRow[],
    dryRun: (entries: EntryRow[]) => Promise<unknown>,
    error: unknown,
  ): Promise<EntryRow[]> {
    const failing = await findFailingEntries(entries, dryRun);
    if (failing.length === 0) throw error;
    const keys = failing.map(({ key }) => key);
    for (const key of keys) this.skipped.add(key);
    // The error may quote their text.
    this.#tools.warn(`These entries always fail, and are left out of the ${this.stage} index: ${keys.join(', ')}`);
    return entries.filter((entry) => !failing.includes(entry));
  }

  #save(changes: Partial<IndexTableRow>): void {
    saveTableRecord(this.#tools.db, { ...this.#record, ...changes });
    Object.assign(this.#record, changes);
  }

  async #merge(): Promise<void> {
    const start = Date.now();
    // LanceDB takes the time as an age, and applies it after compacting. The margin keeps the version being read.
    const keepFrom = new Date(this.#shownAt - this.#lastMergeMs * 2 - MERGE_PACE.leastMs);
    await this.#tools.worker.call('merge', this.address, keepFrom);
    this.#lastMergeMs = Date.now() - start;
  }

  async #refresh(): Promise<void> {
    const shown = await this.#tools.reader.refresh(this.#record.name, this.#record.written);
    // A crash may have come between a table's first version and its record.
    if (this.#record.written === 0) this.#save({ written: shown });
    if (this.#tools.beforeWrite && shown !== this.#record.shown) this.#save({ shown });
    this.#shownAt = Date.now();
    this.unseen = undefined;
  }
}
