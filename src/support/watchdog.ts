/** The pipe on which a worker shows that it is running, and how often it does. */
export const PULSE = { fd: 4, everyMs: 500 };

const TICK_MS = 250;

/**
 * Calls back with the time that this process has been watching. That is counted in ticks and not read from a clock,
 * so a machine that slept, or an event loop that was blocked, is not held against a worker.
 */
export function onTicks(listener: (watchedMs: number) => void): NodeJS.Timeout {
  let ticks = 0;
  return setInterval(() => listener(++ticks * TICK_MS), TICK_MS).unref();
}

export interface WatchedCall {
  deadlineMs: number;
}

export interface WatchdogOptions<Call> {
  maxSilenceMs: number;
  /** The process does not run: it was stopped or frozen. */
  onSilent: () => void;
  /** It runs, but a call has had neither an answer nor a sign of progress: it spins, or waits for ever. */
  onOverdue: (call: Call) => void;
}

/** Tells a stuck worker process from a slow one. */
export class Watchdog<Call extends WatchedCall> {
  readonly #timer: NodeJS.Timeout;
  readonly #waitingSince = new Map<Call, number>();
  #now = 0;
  #beatAt?: number;

  constructor({ maxSilenceMs, onSilent, onOverdue }: WatchdogOptions<Call>) {
    this.#timer = onTicks((now) => {
      this.#now = now;
      if (now - (this.#beatAt ?? 0) > maxSilenceMs) return onSilent();
      const overdue = this.lateCall(1);
      if (overdue) onOverdue(overdue);
    });
  }

  /** Zero until the first beat, since starting is slow on a busy machine. */
  get silentMs(): number {
    return this.#now - (this.#beatAt ?? this.#now);
  }

  /** A call that has used up more than this share of its deadline. */
  lateCall(share: number): Call | undefined {
    for (const [call, since] of this.#waitingSince) if (this.#now - since > call.deadlineMs * share) return call;
    return undefined;
  }

  noteBeat(): void {
    this.#beatAt = this.#now;
  }

  /** All deadlines start again, because one call may be waiting for another's work. */
  noteProgress(): void {
    for (const call of this.#waitingSince.keys()) this.#waitingSince.set(call, this.#now);
  }

  watch(call: Call): void {
    this.#waitingSince.set(call, this.#now);
  }

  unwatch(call: Call): void {
    this.#waitingSince.delete(call);
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
