import { type ChildProcess, fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { getPriority, setPriority } from 'node:os';
import { pathToFileURL } from 'node:url';
import { packagePath } from './package-path.ts';
import { Problem } from './problem.ts';
import type { Answer, Call } from './serve-calls.ts';
import { PULSE, Watchdog, type WatchedCall } from './watchdog.ts';

export interface ChildOptions<Event> {
  /** The script that calls `serveCalls`, relative to `dist/`. */
  script: string;
  /** Messages call it "the NAME worker". */
  name: string;
  /** Reaches the script as JSON in `process.argv[2]`. */
  setup?: unknown;
  /** Background workers give way to queries, and return their memory when they have been idle for a while. */
  background?: boolean;
  env?: Record<string, string>;
  /** An event also counts as progress, so the deadlines of the calls under way start again. */
  onEvent?: (event: Event) => void;
}

/** The process ended before it answered: it crashed, or was stuck and was killed. */
export class WorkerLost extends Problem {
  override readonly name: string = 'WorkerLost';

  constructor(detail: string) {
    super(503, detail);
  }
}

interface PendingCall extends WatchedCall {
  onOverdue: () => void;
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
}

/** Low enough to give way to queries. At the lowest priority, any other busy program would bring indexing to a halt. */
const BACKGROUND_NICENESS = 6;
/** On a large machine V8 lets garbage grow to several times the live heap. */
export const SLOW_HEAP_GROWTH = '--heap-growing-percent=30';
const LEAN_HEAP = [SLOW_HEAP_GROWTH, '--max-semi-space-size=8'];
/** A worker is reported well before it is replaced. */
const REPORT_AFTER = { silentMs: 1750, shareOfDeadline: 0.25 };

/** Every worker process of this service, for its status. */
export const runningWorkers = new Set<Pick<WorkerChild<never>, 'trouble'>>();
export const workerLosses = new EventEmitter<{ lost: [WorkerLost] }>().setMaxListeners(0);

/** One life of a worker, from its start until it ends or is found stuck. */
export class WorkerChild<Event> {
  /** Set when the process is gone. */
  loss?: WorkerLost;
  /** Whether a call has succeeded, and so whatever the worker loads is loaded. */
  hasAnswered = false;
  readonly #name: string;
  readonly #process: ChildProcess;
  readonly #watchdog: Watchdog<PendingCall>;
  readonly #calls = new Map<number, PendingCall>();
  #nextId = 0;

  constructor({ script, name, setup, background, env, onEvent }: ChildOptions<Event>, maxSilenceMs: number) {
    const pulse = pathToFileURL(packagePath('dist/support/pulse.js'));
    const child = fork(packagePath(`dist/${script}`), [JSON.stringify(setup ?? null)], {
      serialization: 'advanced',
      execArgv: [`--import=${pulse}`, ...(background ? LEAN_HEAP : [])],
      // glibc keeps freed memory in an arena for each thread, and native libraries start many threads.
      env: { MALLOC_ARENA_MAX: '2', ...process.env, ...env },
      // Standard output belongs to the command's result.
      stdio: ['ignore', 2, 2, 'ipc', 'pipe'],
    });
    if (background && child.pid) setPriority(child.pid, Math.max(getPriority(), BACKGROUND_NICENESS));
    this.#name = name;
    this.#process = child;
    this.#watchdog = new Watchdog({
      maxSilenceMs,
      onSilent: () => this.#lose(`did not run for ${maxSilenceMs / 1000} s, and was ended`),
      onOverdue: (call) => {
        call.onOverdue();
        this.#lose(`made no progress for ${call.deadlineMs / 1000} s, and was ended`);
      },
    });
    runningWorkers.add(this);
    child.on('error', (error) => this.#lose(`failed: ${error.message}`));
    child.on('exit', (code, signal) => this.#lose(`ended (${signal ?? code})`));
    child.stdio?.[PULSE.fd]?.on('data', () => this.#watchdog.noteBeat()).on('error', () => {});
    child.on('message', (answer: Answer) => {
      if (!('event' in answer)) return this.#settle(answer);
      this.#watchdog.noteProgress();
      onEvent?.(answer.event as Event);
    });
  }

  /** Why the worker seems stuck, while it does. */
  get trouble(): string | undefined {
    if (this.#watchdog.silentMs >= REPORT_AFTER.silentMs) return `The ${this.#name} worker is not responding.`;
    const late = this.#watchdog.lateCall(REPORT_AFTER.shareOfDeadline);
    return late && `The ${this.#name} worker is slow or stuck. It is replaced after ${late.deadlineMs / 1000} s.`;
  }

  call(method: string, args: unknown[], limit: Pick<PendingCall, 'deadlineMs' | 'onOverdue'>): Promise<unknown> {
    if (this.loss) return Promise.reject(this.loss);
    const call: Call = { id: this.#nextId++, method, args };
    return new Promise((resolve, reject) => {
      // When the channel is closed, the process is ending, and its exit has the cause.
      this.#process.send(call, () => {});
      const pending = { ...limit, resolve, reject };
      this.#calls.set(call.id, pending);
      this.#watchdog.watch(pending);
    });
  }

  async stop(): Promise<void> {
    if (this.#end(new WorkerLost(`The ${this.#name} worker was stopped.`))) await once(this.#process, 'exit');
  }

  #settle(answer: Exclude<Answer, { event: unknown }>): void {
    const call = this.#calls.get(answer.id);
    if (!call) return;
    this.#calls.delete(answer.id);
    this.#watchdog.unwatch(call);
    if ('error' in answer) {
      call.reject(answer.status ? new Problem(answer.status, answer.error) : new Error(answer.error));
    } else {
      this.hasAnswered = true;
      call.resolve(answer.result);
    }
  }

  #lose(cause: string): void {
    if (this.loss) return;
    const loss = new WorkerLost(`The ${this.#name} worker ${cause}.`);
    this.#end(loss);
    workerLosses.emit('lost', loss);
  }

  /** Gives whether there was a process to kill. */
  #end(loss: WorkerLost): boolean {
    this.loss ??= loss;
    this.#watchdog.stop();
    runningWorkers.delete(this);
    for (const call of this.#calls.values()) call.reject(loss);
    this.#calls.clear();
    return this.#process.kill('SIGKILL');
  }
}
