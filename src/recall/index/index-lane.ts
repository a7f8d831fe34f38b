import { EventEmitter, once, setMaxListeners } from 'node:events';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../archive/database.ts';
import { claimBatch, countTasks, edgeTask } from '../../archive/index-queue.ts';
import type { IndexStage } from '../../archive/tables.ts';
import { Problem } from '../../support/problem.ts';
import type { RightOfWay } from '../../support/right-of-way.ts';
import { takeTurns } from '../../support/take-turns.ts';
import type { TableKeeper } from './table-keeper.ts';

export interface LaneOptions {
  db: Database;
  stage: IndexStage;
  searches: RightOfWay;
  keeperOf: (spaceKey: number) => TableKeeper;
  /** Resolves when this lane may take its next batch of a space. */
  giveWay?: (spaceKey: number) => Promise<void>;
  /** Runs whenever a space has no tasks left. */
  onDrained?: (spaceKey: number) => Promise<void>;
  onWritten: (keeper: TableKeeper) => void;
  /** Runs work in the keeper's turn, and rebuilds the table if it turns out to be damaged. */
  change: (keeper: TableKeeper, work: () => Promise<void>) => Promise<void>;
  describe: (error: unknown) => string;
  warn: (message: string) => void;
}

/** A batch takes a second or two, so that a new write never waits long behind a large import. */
const BATCH_LIMITS = {
  keywords: { entries: 2000, bytes: 1_000_000 },
  vectors: { entries: 600, bytes: 120_000 },
};
/** An import's next file comes within this time. A batch between every two files would hold up the keywords of all. */
const HOLD_LINGERS_MS = 500;
/** The next space waits this long for a table that is being merged or erased, and then goes ahead beside it. */
const TABLE_WAIT_MS = 1000;
const RETRY_MS = { first: 250, longest: 15_000 };
/** One failure may be a crashed worker, which a retry mends. */
const FAILURES_TO_REPORT = 2;
/** Counting takes time in proportion to the queue, so the count of a long one is used for a while. */
const RECOUNT = { from: 1000, afterMs: 250 };

/** Processes one stage's queue, taking the spaces in turn. A space that fails or is slow holds up no other. */
export class IndexLane {
  readonly #options: LaneOptions;
  /** Emits `release` when a held space may go on, and `step N` when space N has got further or has failed. */
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #stopping = new AbortController();
  readonly #inTurn = takeTurns();
  /** Each space that may have tasks, and the loop that works on them. */
  readonly #loops = new Map<number, Promise<void>>();
  readonly #errors = new Map<number, string>();
  readonly #servedWaiters = new Set<number>();
  readonly #longQueues = new Map<number, { count: number; at: number }>();
  #holds = 0;
  #warned = { fault: '', at: 0 };
  /** Each caller of `settled`, and the last task that it waits for. */
  readonly #waiters = new Set<{ spaceKey: number; last: number }>();

  constructor(options: LaneOptions) {
    this.#options = options;
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Why spaces are stuck, each reason once. */
  get errors(): string[] {
    return [...new Set(this.#errors.values())];
  }

  isStuck(spaceKey: number): boolean {
    return this.#errors.has(spaceKey);
  }

  /** Tells the lane that a space may have new tasks. */
  wake(spaceKey: number): void {
    if (!this.#loops.has(spaceKey)) this.#loops.set(spaceKey, this.#drain(spaceKey));
  }

  /** Keeps the lane idle during `work` and for a moment after it, except in spaces that somebody waits for. */
  async holdDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#holds++;
    try {
      return await work();
    } finally {
      setTimeout(() => {
        this.#holds--;
        this.#events.emit('release');
      }, HOLD_LINGERS_MS).unref();
    }
  }

  /** How many entries searches don't see yet. */
  backlog(spaceKey: number): number {
    const { db, stage, keeperOf } = this.#options;
    return countTasks(db, spaceKey, stage) + (keeperOf(spaceKey).unseen?.count ?? 0);
  }

  /** Whether `backlog` is above 0, without counting. */
  isBehind(spaceKey: number): boolean {
    return this.#firstUnseen(this.#options.keeperOf(spaceKey)) < Infinity;
  }

  /** How many tasks wait. For a long queue the number may be a moment old. */
  roughQueueLength(spaceKey: number): number {
    const known = this.#longQueues.get(spaceKey);
    if (known && performance.now() - known.at < RECOUNT.afterMs) return known.count;
    const count = countTasks(this.#options.db, spaceKey, this.#options.stage);
    if (count >= RECOUNT.from) this.#longQueues.set(spaceKey, { count, at: performance.now() });
    return count;
  }

  /** Resolves when searches see all that is queued for the space now. */
  async settled(spaceKey: number): Promise<void> {
    const { db, stage, keeperOf } = this.#options;
    const keeper = keeperOf(spaceKey);
    const last = Math.max(edgeTask(db, spaceKey, stage, 'last') ?? 0, keeper.unseen?.lastSequence ?? 0);
    await this.#until({ spaceKey, last }, () => this.#firstUnseen(keeper) > Math.max(last, keeper.rebuildUntil));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    for (const { spaceKey } of this.#waiters) this.#events.emit(`step ${spaceKey}`);
    await Promise.all(this.#loops.values());
  }

  #firstUnseen({ spaceKey, stage, unseen }: TableKeeper): number {
    return Math.min(
      edgeTask(this.#options.db, spaceKey, stage, 'first') ?? Infinity,
      unseen?.firstSequence ?? Infinity,
    );
  }

  async #until(waiter: { spaceKey: number; last: number }, isDone: () => boolean): Promise<void> {
    const { spaceKey } = waiter;
    this.#waiters.add(waiter);
    try {
      while (!isDone()) {
        if (this.#stopping.signal.aborted) throw new Problem(503, 'The write is stored, but the service is stopping.');
        const error = this.#errors.get(spaceKey);
        if (error) throw new Problem(503, `The write is stored, but indexing is held up: ${error}`);
        const stepped = once(this.#events, `step ${spaceKey}`);
        this.wake(spaceKey);
        this.#events.emit('release');
        await stepped;
      }
    } finally {
      this.#waiters.delete(waiter);
    }
  }

  async #drain(spaceKey: number): Promise<void> {
    const { signal } = this.#stopping;
    // The caller may be in a transaction.
    await setImmediate();
    for (let failures = 0, isDrained = false; !signal.aborted && !isDrained; ) {
      try {
        isDrained = (await this.#step(spaceKey)) && !this.#hasTasks(spaceKey);
        failures = 0;
        this.#errors.delete(spaceKey);
        this.#events.emit(`step ${spaceKey}`);
      } catch (error) {
        if (signal.aborted) break;
        const fault = this.#options.describe(error);
        this.#warn(fault);
        if (++failures >= FAILURES_TO_REPORT) this.#errors.set(spaceKey, fault);
        this.#events.emit(`step ${spaceKey}`);
        const delay = Math.min(RETRY_MS.first * 4 ** (failures - 1), RETRY_MS.longest);
        await sleep(delay, undefined, { signal }).catch(() => {});
      }
    }
    this.#loops.delete(spaceKey);
  }

  /** A missing model fails every space alike, and is logged once for all. */
  #warn(fault: string): void {
    if (fault === this.#warned.fault && Date.now() - this.#warned.at < RETRY_MS.longest) return;
    this.#warned = { fault, at: Date.now() };
    this.#options.warn(`Indexing will be retried: ${fault}`);
  }

  #hasTasks(spaceKey: number): boolean {
    return edgeTask(this.#options.db, spaceKey, this.#options.stage, 'first') !== undefined;
  }

  #isHeld(spaceKey: number): boolean {
    return this.#holds > 0 && ![...this.#waiters].some((waiter) => waiter.spaceKey === spaceKey);
  }

  /** Resolves to whether there was nothing to do. */
  async #step(spaceKey: number): Promise<boolean> {
    const { keeperOf, change, giveWay, onDrained } = this.#options;
    const keeper = keeperOf(spaceKey);
    const hasTasks = this.#hasTasks(spaceKey);
    const isIdle = !hasTasks && !keeper.unseen;
    if (isIdle) await onDrained?.(spaceKey);
    else if (!hasTasks) await change(keeper, () => keeper.show(false));
    else if (this.#isHeld(spaceKey)) await once(this.#events, 'release', { signal: this.#stopping.signal });
    else {
      await giveWay?.(spaceKey);
      await this.#indexBatch(keeper);
    }
    if (keeper.rebuildUntil > 0 && this.#firstUnseen(keeper) > keeper.rebuildUntil) keeper.endRebuild();
    return isIdle;
  }

  /** The newest tasks go first, so steady writes could starve a caller of `settled`. Every second batch serves those callers. */
  #lastToClaim(spaceKey: number): number | undefined {
    if (this.#servedWaiters.delete(spaceKey)) return undefined;
    const first = edgeTask(this.#options.db, spaceKey, this.#options.stage, 'first') ?? Infinity;
    const unserved = [...this.#waiters].filter((waiter) => waiter.spaceKey === spaceKey && waiter.last >= first);
    if (unserved.length > 0) this.#servedWaiters.add(spaceKey);
    return unserved[0]?.last;
  }

  /** Each batch joins the back of the line, so that one space's import does not hold up the others. */
  async #indexBatch(keeper: TableKeeper): Promise<void> {
    const { db, stage, searches, change, onWritten } = this.#options;
    const { spaceKey } = keeper;
    let writing: Promise<void> | undefined;
    await this.#inTurn('', async () => {
      await searches.giveWay();
      this.#stopping.signal.throwIfAborted();
      const claimed = claimBatch(db, spaceKey, stage, {
        ...BATCH_LIMITS[stage],
        sequence: this.#lastToClaim(spaceKey),
      });
      // The space may have been erased or dropped meanwhile.
      if (claimed.sequences.length === 0) return;
      const batch = await keeper.prepare(claimed);
      writing = change(keeper, async () => {
        await keeper.write(batch);
        await keeper.show(this.#hasTasks(spaceKey));
        onWritten(keeper);
      });
      await Promise.race([writing.catch(() => {}), sleep(TABLE_WAIT_MS, undefined, { ref: false })]);
    });
    await writing;
  }
}
