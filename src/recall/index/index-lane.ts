import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../archive/database.ts';
import { claimBatch, completeBatch, edgeTask } from '../../archive/index-queue.ts';
import type { IndexStage } from '../../archive/schema.ts';
import type { DownloadProgress } from '../../inference/model-files.ts';
import { messageOf, Problem } from '../../support/problem.ts';
import type { WorkerProcess } from '../../support/worker-process.ts';
import type { IndexReader } from './index-reader.ts';
import type { IndexWorkerApi, TableAddress } from './index-worker.ts';

export interface LaneOptions {
  db: Database;
  stage: IndexStage;
  worker: WorkerProcess<IndexWorkerApi, DownloadProgress>;
  reader: IndexReader;
  tableOf: (spaceKey: number) => string;
  /** Resolves when this lane may take its next batch of a space. */
  giveWay?: (spaceKey: number) => Promise<void>;
  onError: (error: unknown) => void;
}

/** A batch takes a second or two, so that a new write never waits long behind a large import. */
const BATCH_LIMITS = {
  keywords: { entries: 2000, bytes: 1_000_000 },
  vectors: { entries: 400, bytes: 100_000 },
};
/** Every search scans the files and rows that are not merged yet. */
const MERGE_AFTER = { writes: 24, idleMs: 400 };
const RETRY_MS = { first: 250, longest: 60_000 };
/** One failure may be a crashed worker, which a retry mends. */
const FAILURES_TO_REPORT = 2;

/** Works off one stage's queue, taking the spaces in turn, and keeps that stage's tables in shape. */
export class IndexLane {
  /** Why the lane is stuck, while it is. */
  error?: string;
  readonly #options: LaneOptions;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #stopping = new AbortController();
  readonly #waitingSpaces = new Set<number>();
  readonly #unmergedWrites = new Map<number, number>();
  readonly #toErase = new Map<number, { requested: number; done: number }>();
  #running?: Promise<void>;
  #holds = 0;
  #waiters = 0;

  constructor(options: LaneOptions) {
    this.#options = options;
  }

  /** Tells the lane that a space may have new tasks. */
  wake(spaceKey: number): void {
    this.#waitingSpaces.add(spaceKey);
    this.#events.emit('wake');
    this.#running ??= this.#run();
  }

  /** Keeps the lane idle during `work`, except while somebody waits for it. */
  async holdDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#holds++;
    try {
      return await work();
    } finally {
      this.#holds--;
      this.#events.emit('wake');
    }
  }

  /** Resolves when all that is queued for the space now has been indexed. */
  async settled(spaceKey: number): Promise<void> {
    const { db, stage } = this.#options;
    const last = edgeTask(db, spaceKey, stage, 'last');
    if (last === undefined) return;
    this.wake(spaceKey);
    await this.#until(() => (edgeTask(db, spaceKey, stage, 'first') ?? Infinity) > last);
  }

  /** Resolves when no file of the space's table holds anything that was deleted before this call. */
  async erase(spaceKey: number): Promise<void> {
    await this.settled(spaceKey);
    const erasure = this.#toErase.get(spaceKey) ?? { requested: 0, done: 0 };
    this.#toErase.set(spaceKey, erasure);
    const request = ++erasure.requested;
    this.wake(spaceKey);
    await this.#until(() => erasure.done >= request);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#events.emit('step');
    await this.#running;
  }

  async #until(isDone: () => boolean): Promise<void> {
    this.#waiters++;
    try {
      while (!isDone()) {
        if (this.#stopping.signal.aborted) throw new Problem(503, 'The write is stored, but the service is stopping.');
        if (this.error) throw new Problem(503, `The write is stored, but indexing is held up: ${this.error}`);
        await once(this.#events, 'step');
      }
    } finally {
      this.#waiters--;
    }
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    for (let failures = 0; !signal.aborted; ) {
      try {
        await this.#step();
        failures = 0;
        this.error = undefined;
        this.#events.emit('step');
      } catch (error) {
        if (signal.aborted) return;
        this.#options.onError(error);
        if (++failures >= FAILURES_TO_REPORT) this.error = messageOf(error);
        this.#events.emit('step');
        const delay = Math.min(RETRY_MS.first * 4 ** (failures - 1), RETRY_MS.longest);
        await sleep(delay, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #step(): Promise<void> {
    const [waiting] = this.#waitingSpaces;
    const isHeld = this.#holds > 0 && this.#waiters === 0;
    if (waiting !== undefined && !isHeld) return this.#work(waiting);
    const [unmerged] = this.#unmergedWrites.keys();
    const timer = unmerged === undefined ? undefined : setTimeout(() => this.#events.emit('wake'), MERGE_AFTER.idleMs);
    await once(this.#events, 'wake', { signal: this.#stopping.signal }).finally(() => clearTimeout(timer));
    if (unmerged !== undefined && this.#waitingSpaces.size === 0) await this.#maintain(unmerged, 'merge');
  }

  async #work(spaceKey: number): Promise<void> {
    const { db, stage, worker, reader, giveWay } = this.#options;
    // To the back of the line, so that one space's import does not hold up the others.
    this.#waitingSpaces.delete(spaceKey);
    this.#waitingSpaces.add(spaceKey);
    const erasure = this.#toErase.get(spaceKey);
    if (erasure && erasure.done < erasure.requested) {
      const { requested } = erasure;
      await this.#maintain(spaceKey, 'rewrite');
      erasure.done = requested;
      return;
    }
    if (edgeTask(db, spaceKey, stage, 'first') === undefined) {
      this.#waitingSpaces.delete(spaceKey);
      return;
    }
    await giveWay?.(spaceKey);
    const batch = claimBatch(db, spaceKey, stage, BATCH_LIMITS[stage]);
    const table = this.#address(spaceKey);
    await worker.call('write', table, batch.staleKeys, batch.entries);
    await reader.refresh(table.name);
    completeBatch(db, batch);
    const writes = (this.#unmergedWrites.get(spaceKey) ?? 0) + 1;
    this.#unmergedWrites.set(spaceKey, writes);
    this.#events.emit('step');
    if (writes >= MERGE_AFTER.writes) await this.#maintain(spaceKey, 'merge');
  }

  async #maintain(spaceKey: number, step: 'merge' | 'rewrite'): Promise<void> {
    const { worker, reader } = this.#options;
    const table = this.#address(spaceKey);
    if (reader.has(table.name)) {
      // Readers move to the new version before the old ones go.
      for (const next of [step, 'removeOldVersions'] as const) {
        await worker.call('maintain', table, next);
        await reader.refresh(table.name);
      }
    }
    this.#unmergedWrites.delete(spaceKey);
  }

  #address(spaceKey: number): TableAddress {
    return { name: this.#options.tableOf(spaceKey), stage: this.#options.stage };
  }
}
