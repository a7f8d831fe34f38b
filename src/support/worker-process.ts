import { basename } from 'node:path';
import { Problem } from './problem.ts';
import type { WorkerApi } from './serve-calls.ts';
import { type ChildOptions, WorkerChild, WorkerLost } from './worker-child.ts';

export interface WorkerOptions<Event> extends Omit<ChildOptions<Event>, 'name'> {
  /** The script's, unless it is given. */
  name?: string;
  /** How long a call may take without a sign of progress, before the process is replaced. */
  deadlineMs?: (method: string) => number;
  /** For a worker whose calls change nothing: a call that loses its process is sent once more. */
  repeatsCalls?: boolean;
  idleExitMs?: number;
}

export interface WorkerCalls<Api extends WorkerApi> {
  call<Method extends keyof Api & string>(
    method: Method,
    ...args: Parameters<Api[Method]>
  ): Promise<Awaited<ReturnType<Api[Method]>>>;
}

const IDLE_EXIT_MS = 20_000;
const DEADLINE_MS = 120_000;
const MAX_SILENCE_MS = 10_000;
/** A limit that was passed is doubled, up to this many times, so that slow work is not killed over and over. */
const MAX_DOUBLINGS = 4;

/** By script and method, so that it also holds for workers that are made for one job. */
const missedDeadlines = new Map<string, number>();

function doubled(ms: number, times: number): number {
  return ms * 2 ** Math.min(times, MAX_DOUBLINGS);
}

/** Runs work that is safe to repeat, and does so once more if its worker was lost. */
export function repeatIfLost<Result>(work: () => Promise<Result>, isStillSafe = (): boolean => true): Promise<Result> {
  return work().catch((error) => (error instanceof WorkerLost && isStillSafe() ? work() : Promise.reject(error)));
}

/**
 * Calls into a child process, which starts on first use, and again after it has crashed or was stuck.
 * A process rather than a thread: native code that crashes takes only the worker down, and it has its own priority.
 */
export class WorkerProcess<Api extends WorkerApi, Event = never> implements WorkerCalls<Api> {
  readonly #options: WorkerOptions<Event>;
  #child?: WorkerChild<Event>;
  #idleTimer?: NodeJS.Timeout;
  #sessions = 0;
  /** Processes in a row that never answered. */
  #failedStarts = 0;
  #closed = false;

  constructor(options: WorkerOptions<Event>) {
    this.#options = options;
  }

  /** The process, while there is one. */
  get running(): Pick<WorkerChild<Event>, 'hasAnswered' | 'trouble'> | undefined {
    return this.#child?.loss ? undefined : this.#child;
  }

  call: WorkerCalls<Api>['call'] = (method, ...args) => {
    const attempt = (): Promise<never> => this.session((worker) => worker.call(method, ...args)) as Promise<never>;
    return this.#options.repeatsCalls ? repeatIfLost(attempt) : attempt();
  };

  /**
   * For calls that leave state in the worker. They all reach one process, which stays however long the pauses are.
   * Once that process is lost they throw `WorkerLost`, since a new one would know nothing of the earlier calls.
   */
  async session<Result>(work: (worker: WorkerCalls<Api>) => Promise<Result>): Promise<Result> {
    const { background, idleExitMs = IDLE_EXIT_MS } = this.#options;
    let child: WorkerChild<Event> | undefined;
    clearTimeout(this.#idleTimer);
    this.#sessions++;
    try {
      return await work({
        call: async (method, ...args): Promise<never> => {
          if (this.#closed) throw new Problem(503, 'The service is shutting down.');
          child ??= this.#liveChild();
          return this.#send(child, method, args) as Promise<never>;
        },
      });
    } finally {
      if (--this.#sessions === 0 && background) this.#idleTimer = setTimeout(() => this.#stop(), idleExitMs).unref();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stop();
  }

  async #stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    await this.#child?.stop();
  }

  #liveChild(): WorkerChild<Event> {
    if (this.#child && !this.#child.loss) return this.#child;
    const { script, name = basename(script, '-worker.js') } = this.#options;
    this.#failedStarts = this.#child && !this.#child.hasAnswered ? this.#failedStarts + 1 : 0;
    this.#child = new WorkerChild({ ...this.#options, name }, doubled(MAX_SILENCE_MS, this.#failedStarts));
    return this.#child;
  }

  #send(child: WorkerChild<Event>, method: string, args: unknown[]): Promise<unknown> {
    const { script, deadlineMs } = this.#options;
    const key = `${script} ${method}`;
    const misses = missedDeadlines.get(key) ?? 0;
    return child.call(method, args, {
      deadlineMs: doubled(deadlineMs?.(method) ?? DEADLINE_MS, misses),
      onOverdue: () => missedDeadlines.set(key, misses + 1),
    });
  }
}
