import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { getPriority, setPriority } from 'node:os';
import { packagePath } from './package-path.ts';
import { Problem } from './problem.ts';
import type { Answer, Call, WorkerApi } from './serve-calls.ts';

export interface WorkerOptions<Event> {
  /** The script that calls `serveCalls`, relative to `dist/`. */
  script: string;
  /** Reaches the script as JSON in `process.argv[2]`. */
  setup?: unknown;
  /** Background workers give way to queries, and return their memory when they have been idle for a while. */
  background?: boolean;
  env?: Record<string, string>;
  onEvent?: (event: Event) => void;
}

/** Low enough to give way to queries. At the lowest priority, any other busy program would bring indexing to a halt. */
const BACKGROUND_NICENESS = 6;
const IDLE_EXIT_MS = 20_000;
/** On a large machine V8 lets garbage grow to several times the live heap. */
export const SLOW_HEAP_GROWTH = '--heap-growing-percent=30';
const LEAN_HEAP = [SLOW_HEAP_GROWTH, '--max-semi-space-size=8'];

interface Running {
  child: ChildProcess;
  calls: Map<number, { resolve: (result: unknown) => void; reject: (error: Error) => void }>;
}

/**
 * Calls into a child process, which starts on first use and again after a crash.
 * A process rather than a thread: native code that crashes takes only the worker down, and it has its own priority.
 */
export class WorkerProcess<Api extends WorkerApi, Event = never> {
  readonly #options: WorkerOptions<Event>;
  #running?: Running;
  #idleTimer?: NodeJS.Timeout;
  #nextId = 0;
  #closed = false;

  constructor(options: WorkerOptions<Event>) {
    this.#options = options;
  }

  async call<Method extends keyof Api & string>(
    method: Method,
    ...args: Parameters<Api[Method]>
  ): Promise<Awaited<ReturnType<Api[Method]>>> {
    if (this.#closed) throw new Problem(503, 'The service is shutting down.');
    clearTimeout(this.#idleTimer);
    this.#running ??= this.#start();
    const { child, calls } = this.#running;
    const call: Call = { id: this.#nextId++, method, args };
    try {
      const result = await new Promise((resolve, reject) => {
        calls.set(call.id, { resolve, reject });
        child.send(call, (error) => error && reject(error));
      });
      return result as Awaited<ReturnType<Api[Method]>>;
    } finally {
      calls.delete(call.id);
      if (this.#options.background && calls.size === 0 && this.#running?.child === child) {
        this.#idleTimer = setTimeout(() => this.#stop(), IDLE_EXIT_MS).unref();
      }
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stop();
  }

  async #stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const child = this.#running?.child;
    this.#running = undefined;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  #start(): Running {
    const { script, setup, background, env, onEvent } = this.#options;
    const child = fork(packagePath(`dist/${script}`), [JSON.stringify(setup ?? null)], {
      serialization: 'advanced',
      execArgv: background ? LEAN_HEAP : [],
      // glibc keeps freed memory in an arena for each thread, and native libraries start many threads.
      env: { MALLOC_ARENA_MAX: '2', ...process.env, ...env },
      // Standard output belongs to the command's result.
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    if (background && child.pid) setPriority(child.pid, Math.max(getPriority(), BACKGROUND_NICENESS));
    const running: Running = { child, calls: new Map() };
    const fail = (cause: string): void => {
      if (this.#running === running) this.#running = undefined;
      for (const call of running.calls.values()) call.reject(new Problem(503, `The worker ${script} ${cause}.`));
    };
    child.on('error', (error) => fail(`failed: ${error.message}`));
    child.on('exit', (code, signal) => fail(`ended (${signal ?? code})`));
    child.on('message', (answer: Answer) => {
      if ('event' in answer) return onEvent?.(answer.event as Event);
      const call = running.calls.get(answer.id);
      if ('error' in answer)
        call?.reject(answer.status ? new Problem(answer.status, answer.error) : new Error(answer.error));
      else call?.resolve(answer.result);
    });
    return running;
  }
}
