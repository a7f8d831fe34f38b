import type { IndexBatch } from '../../archive/index-queue.ts';
import type { DownloadProgress } from '../../inference/model-files.ts';
import type { WorkerProcess } from '../../support/worker-process.ts';
import type { IndexReader } from './index-reader.ts';
import type { IndexWorkerApi, TableAddress } from './index-worker.ts';

export type IndexWorker = WorkerProcess<IndexWorkerApi, DownloadProgress>;

/** With more unindexed rows or small files than this, searches slow down noticeably. */
const MAX_TAIL_ROWS = { keywords: 400, vectors: 2000 };
/** LanceDB scores indexed rows by the index's word counts alone, so a large tail would skew BM25. */
const MAX_KEYWORD_TAIL_SHARE = 0.05;
const MAX_FILES = 6;
/** Old versions go only in a merge, so one is due after this many writes. */
const MAX_UNMERGED_WRITES = 400;
/** In a bulk import, new rows appear this often, or less often if merging would take over a fifth of the time. */
const MERGE_PACE = { leastMs: 3000, timesLastMerge: 4 };

/**
 * Decides when a table is merged, and when searches see its new rows.
 * They only ever see a version that is quick to search, so a bulk import doesn't slow them down.
 */
export class TableKeeper {
  /** Tasks that are written, but that searches don't see yet. */
  unseen?: { count: number; firstSequence: number; lastSequence: number };
  /** A merge has left old versions on disk. */
  hasGarbage = false;
  readonly #table: TableAddress;
  readonly #worker: IndexWorker;
  readonly #reader: IndexReader;
  #unmergedWrites = 0;
  #lastMergeMs = 0;
  #shownAt = Date.now();

  constructor(table: TableAddress, worker: IndexWorker, reader: IndexReader) {
    this.#table = table;
    this.#worker = worker;
    this.#reader = reader;
  }

  async write({ staleKeys, entries, sequences }: IndexBatch): Promise<void> {
    await this.#worker.call('write', this.#table, staleKeys, entries);
    this.#unmergedWrites++;
    this.unseen = {
      count: (this.unseen?.count ?? 0) + sequences.length,
      firstSequence: Math.min(this.unseen?.firstSequence ?? Infinity, ...sequences),
      lastSequence: Math.max(this.unseen?.lastSequence ?? 0, ...sequences),
    };
  }

  /** Lets searches see what was written. While more is to come, a merge that this needs may be put off. */
  async show(isMoreToCome: boolean): Promise<void> {
    const { rows, tailRows, files } = await this.#worker.call('shape', this.#table);
    const maxTailRows =
      this.#table.stage === 'vectors'
        ? MAX_TAIL_ROWS.vectors
        : Math.min(MAX_TAIL_ROWS.keywords, rows * MAX_KEYWORD_TAIL_SHARE);
    if (tailRows > maxTailRows || this.#unmergedWrites > MAX_UNMERGED_WRITES) {
      const pause = Math.max(MERGE_PACE.leastMs, this.#lastMergeMs * MERGE_PACE.timesLastMerge);
      if (isMoreToCome && Date.now() - this.#shownAt < pause) return;
      await this.#merge();
    } else if (files > MAX_FILES) await this.#worker.call('maintain', this.#table, 'gatherTail');
    await this.#refresh();
  }

  async erase(): Promise<void> {
    await this.#worker.call('maintain', this.#table, 'rewrite');
    await this.#refresh();
    await this.removeGarbage();
  }

  async removeGarbage(): Promise<void> {
    await this.#worker.call('maintain', this.#table, 'removeOldVersions');
    await this.#refresh();
    this.hasGarbage = false;
  }

  async #merge(): Promise<void> {
    const start = Date.now();
    // LanceDB takes the time as an age, and applies it after compacting. The margin keeps the version being read.
    const keepFrom = new Date(this.#shownAt - this.#lastMergeMs * 2 - MERGE_PACE.leastMs);
    await this.#worker.call('merge', this.#table, keepFrom);
    this.#lastMergeMs = Date.now() - start;
    this.#unmergedWrites = 0;
    this.hasGarbage = true;
  }

  async #refresh(): Promise<void> {
    await this.#reader.refresh(this.#table.name);
    this.#shownAt = Date.now();
    this.unseen = undefined;
  }
}
