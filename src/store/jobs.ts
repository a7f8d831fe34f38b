import type { Database } from '../archive/database.ts';
import { messageOf } from '../support/problem.ts';
import { repeatIfLost, WorkerProcess } from '../support/worker-process.ts';

/**
 * A computation that cannot pause, and may read the archive. `service/job-worker.ts` lists them all.
 * Its arguments are plain data, or async functions of plain data, which always run in the service.
 */
export type Job<Args extends unknown[], Result> = (db: Database, ...args: Args) => Result;

export interface JobCall {
  id: number;
  name: string;
  args: unknown[];
  /** The places in `args` where a function was left out. */
  callbacks: number[];
}

export interface Callback {
  id: number;
  jobId: number;
  place: number;
  args: unknown[];
}

/** `waiting`: a callback is slow, as a remote model may be. That has its own deadline, and the worker is not stuck. */
export type JobEvent = Callback | 'waiting';

export type Outcome = { result: unknown } | { error: string };

export type JobWorkerApi = {
  run(call: JobCall): Promise<unknown>;
  answer(callbackId: number, outcome: Outcome): void;
};

interface RunningJob {
  args: unknown[];
  hasCalledBack?: true;
}

/** With more than one, a brief need not wait for another session's long compaction. */
const WORKERS = 2;
const DEADLINE_MS = 5 * 60_000;

/** Runs large jobs in worker processes, where no request waits for them. A worker starts when it is needed. */
export class Jobs {
  readonly #db: Database;
  readonly #workers: { process: WorkerProcess<JobWorkerApi, JobEvent>; jobs: number }[];
  readonly #running = new Map<number, RunningJob>();
  #nextId = 0;

  constructor(db: Database) {
    this.#db = db;
    this.#workers = Array.from({ length: WORKERS }, () => {
      const process: WorkerProcess<JobWorkerApi, JobEvent> = new WorkerProcess({
        script: 'service/job-worker.js',
        setup: db.$client.name,
        background: true,
        deadlineMs: () => DEADLINE_MS,
        onEvent: async (event) => {
          // If the worker has ended, its job fails by itself.
          if (event !== 'waiting') await process.call('answer', event.id, await this.#callBack(event)).catch(() => {});
        },
      });
      return { process, jobs: 0 };
    });
  }

  /** A job that is not large runs in place, which takes less time than starting a process. */
  async run<Args extends unknown[], Result>(
    job: Job<Args, Result>,
    { isLarge }: { isLarge: boolean },
    ...given: Args
  ): Promise<Awaited<Result>> {
    if (!isLarge) return await job(this.#db, ...given);
    const worker = this.#workers.reduce((idlest, other) => (other.jobs < idlest.jobs ? other : idlest));
    const id = this.#nextId++;
    const callbacks = given.flatMap((arg, place) => (typeof arg === 'function' ? place : []));
    const args = given.map((arg, place) => (callbacks.includes(place) ? undefined : arg));
    const running: RunningJob = { args: given };
    this.#running.set(id, running);
    worker.jobs++;
    const call = (): Promise<unknown> => worker.process.call('run', { id, name: job.name, args, callbacks });
    try {
      // A callback may be a call that is billed, so a job that has made one is not repeated.
      return (await repeatIfLost(call, () => !running.hasCalledBack)) as Awaited<Result>;
    } finally {
      worker.jobs--;
      this.#running.delete(id);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map(({ process }) => process.close()));
  }

  async #callBack({ jobId, place, args }: Callback): Promise<Outcome> {
    try {
      const running = this.#running.get(jobId);
      if (running) running.hasCalledBack = true;
      const callback = running?.args[place] as (...args: unknown[]) => unknown;
      return { result: await callback(...args) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  }
}
