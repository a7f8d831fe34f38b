import { toIsoTime } from './time.ts';

/** Reads one file's times, and remembers those it could not read for a single warning. */
export class FileTimes {
  readonly #timeZone: string;
  #firstUnreadable = '';
  #unreadable = 0;

  constructor(timeZone: string) {
    this.#timeZone = timeZone;
  }

  /** For a value that is read again later, and so must not be counted twice. */
  peek(value: unknown): string | undefined {
    return toIsoTime(value, this.#timeZone);
  }

  read(value: unknown): string | undefined {
    if (!value) return undefined;
    const time = this.peek(value);
    if (time === undefined && this.#unreadable++ === 0) this.#firstUnreadable = JSON.stringify(value).slice(0, 80);
    return time;
  }

  get warning(): string | undefined {
    if (this.#unreadable === 0) return undefined;
    const others = this.#unreadable > 1 ? ` (and ${this.#unreadable - 1} more)` : '';
    return `the time ${this.#firstUnreadable}${others} is unreadable or ambiguous and was left out; write it like 2026-01-31T14:05:00Z`;
  }
}
