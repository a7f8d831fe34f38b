import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../archive/database.ts';
import { claimBatch, completeBatch, countTasks, edgeTask } from '../../archive/index-queue.ts';
import type { IndexStage } from '../../archive/schema.ts';
import { messageOf, Problem } from '../../support/problem.ts';
import type { RightOfWay } from '../../support/right-of-way.ts';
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
  onError: (error: unknown) => void;
}

/** A batch takes a second or two, so that a new write never waits long behind a large import. */
const BATCH_LIMITS = {
  keywords: { entries: 2000, bytes: 1_000_000 },
  vectors: { entries: 600, bytes: 120_000 },
};
const CLEAN_UP_AFTER_IDLE_MS = 10_000;
const RETRY_MS = { first: 250, longest: 60_000 };
/** One failure may be a crashed worker, which a retry mends. */
const FAILURES_TO_REPORT = 2;

/** Works off one stage's queue, taking the spaces in turn. */
export class IndexLane {
  /** Why the lane is stuck, while it is. */
  error?: string;
  readonly #options: LaneOptions;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #stopping = new AbortController();
  readonly #waitingSpaces = new Set<number>();
  readonly #toErase = new Map<number, { requested: number; done: number }>();
  readonly #toClean = new Set<TableKeeper>();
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

  /** How many entries searches don't see yet. */
  backlog(spaceKey: number): number {
    const { db, stage, keeperOf } = this.#options;
    return countTasks(db, spaceKey, stage) + (keeperOf(spaceKey).unseen?.count ?? 0);
  }

  /** Resolves when searches see all that is queued for the space now. */
  async settled(spaceKey: number): Promise<void> {
    const { db, stage, keeperOf } = this.#options;
    const keeper = keeperOf(spaceKey);
    const last = Math.max(edgeTask(db, spaceKey, stage, 'last') ?? 0, keeper.unseen?.lastSequence ?? 0);
    const first = (): number =>
      Math.min(edgeTask(db, spaceKey, stage, 'first') ?? Infinity, keeper.unseen?.firstSequence ?? Infinity);
    await this.#until(spaceKey, () => first() > last);
  }

  /** Resolves when no file of the space's table holds anything that was deleted before this call. */
  async erase(spaceKey: number): Promise<void> {
    await this.settled(spaceKey);
    const erasure = this.#toErase.get(spaceKey) ?? { requested: 0, done: 0 };
    this.#toErase.set(spaceKey, erasure);
    const request = ++erasure.requested;
    await this.#until(spaceKey, () => erasure.done >= request);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#events.emit('step');
    await this.#running;
  }

  async #until(spaceKey: number, isDone: () => boolean): Promise<void> {
    this.#waiters++;
    try {
      while (!isDone()) {
        if (this.#stopping.signal.aborted) throw new Problem(503, 'The write is stored, but the service is stopping.');
        if (this.error) throw new Problem(503, `The write is stored, but indexing is held up: ${this.error}`);
        const stepped = once(this.#events, 'step');
        this.wake(spaceKey);
        await stepped;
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
    const timer =
      this.#toClean.size > 0 ? setTimeout(() => this.#events.emit('wake', 'idle'), CLEAN_UP_AFTER_IDLE_MS) : undefined;
    const [cause] = await once(this.#events, 'wake', { signal: this.#stopping.signal }).finally(() =>
      clearTimeout(timer),
    );
    for (const keeper of cause === 'idle' ? this.#toClean : []) {
      if (this.#waitingSpaces.size > 0) return;
      this.#toClean.delete(keeper);
      await keeper.removeGarbage();
    }
  }

  async #work(spaceKey: number): Promise<void> {
    const { db, stage, keeperOf, searches, giveWay, onDrained } = this.#options;
    const keeper = keeperOf(spaceKey);
    const hasTasks = (): boolean => edgeTask(db, spaceKey, stage, 'first') !== undefined;
    // To the back of the line, so that one space's import does not hold up the others.
    this.#waitingSpaces.delete(spaceKey);
    this.#waitingSpaces.add(spaceKey);
    const erasure = this.#toErase.get(spaceKey);
    if (erasure && erasure.done < erasure.requested) {
      const { requested } = erasure;
      await keeper.erase();
      erasure.done = requested;
    } else if (hasTasks()) {
      await giveWay?.(spaceKey);
      await searches.giveWay();
      const batch = claimBatch(db, spaceKey, stage, BATCH_LIMITS[stage]);
      await keeper.write(batch);
      await searches.giveWay();
      completeBatch(db, batch);
      await keeper.show(hasTasks());
      if (keeper.hasGarbage) this.#toClean.add(keeper);
    } else if (keeper.unseen) await keeper.show(false);
    else {
      this.#waitingSpaces.delete(spaceKey);
      await onDrained?.(spaceKey);
    }
  }
}
