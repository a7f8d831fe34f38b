import { readFileSync, statSync, writeFileSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { afterEachTransaction, type Database } from '../../archive/database.ts';
import { dirtyGap, loggedPages } from './page-gaps.ts';

/** SQLite's own default. */
const FRAMES_A_CHECKPOINT = 1000;
/** For writes outside `transaction`. */
const CHECK_EVERY_MS = 1000;
const PAGES_A_READ = 256;

type LogState = Record<'busy' | 'log' | 'checkpointed', number>;

/**
 * Checkpoints the archive in SQLite's place, and notes which of the pages that pass have a `dirtyGap`. So an erasure
 * need not search the file. If the file was changed in any other way, as its stamp shows, `survey` reads it all once.
 */
export class Checkpointer {
  readonly dirtyPages = new Set<number>();
  readonly pageSize: number;
  readonly #client: Database['$client'];
  readonly #timer: NodeJS.Timeout;
  /** The file as this class last left it. */
  #stamp?: string;
  /** How many changes went unseen, and how many of them a survey has made up for. */
  #unseen = 0;
  #surveyed = 0;

  constructor(db: Database) {
    this.#client = db.$client;
    this.pageSize = Number(this.#client.pragma('page_size', { simple: true }));
    this.#load();
    this.#client.pragma('wal_autocheckpoint = 0');
    afterEachTransaction(db, () => this.#tryCheckpoint(FRAMES_A_CHECKPOINT));
    this.#timer = setInterval(() => this.#tryCheckpoint(FRAMES_A_CHECKPOINT), CHECK_EVERY_MS).unref();
  }

  /** Whether `dirtyPages` lacks none of the file's. */
  get isComplete(): boolean {
    this.#noticeChange();
    return this.#surveyed === this.#unseen;
  }

  /** Completes `dirtyPages`. Requests are served meanwhile, and what they write is noted as usual. */
  async survey(file: FileHandle): Promise<void> {
    if (this.isComplete) return;
    const { pageSize } = this;
    const unseen = this.#unseen;
    const pages = Buffer.allocUnsafe(PAGES_A_READ * pageSize);
    for (let number = 1, bytesRead = Infinity; bytesRead >= pageSize; ) {
      ({ bytesRead } = await file.read(pages, 0, pages.length, (number - 1) * pageSize));
      for (let at = 0; at + pageSize <= bytesRead; at += pageSize, number++) {
        if (dirtyGap(pages.subarray(at, at + pageSize))) this.dirtyPages.add(number);
      }
    }
    this.#surveyed = unseen;
  }

  /**
   * Empties the log, and runs `work` while no process can write to it or to the archive.
   * False if another connection is in the way. It does not wait for that, since the whole service would.
   */
  withEmptyLog(work: () => void): boolean {
    if (!this.#checkpoint(1)) return false;
    const timeout = this.#client.pragma('busy_timeout', { simple: true });
    this.#client.pragma('busy_timeout = 0');
    try {
      if (this.#pragma('TRUNCATE').busy) return false;
    } finally {
      this.#client.pragma(`busy_timeout = ${timeout}`);
    }
    const locked = this.#client.transaction((): boolean => {
      if (statSync(`${this.#client.name}-wal`).size > 0) return false;
      this.#noticeChange();
      work();
      this.#stamp = this.#currentStamp();
      return true;
    });
    return locked.immediate();
  }

  /** Leaves its notes for the next start. */
  close(): void {
    clearInterval(this.#timer);
    this.#tryCheckpoint(1);
    try {
      if (!this.isComplete) return;
      writeFileSync(this.#notesPath, JSON.stringify({ stamp: this.#stamp, pages: [...this.dirtyPages] }));
    } catch {
      // Without them, the next start surveys the file.
    }
  }

  get #notesPath(): string {
    return `${this.#client.name}-gaps`;
  }

  #load(): void {
    try {
      const { stamp, pages } = JSON.parse(readFileSync(this.#notesPath, 'utf8'));
      for (const page of pages) this.dirtyPages.add(page);
      this.#stamp = stamp;
    } catch {
      // There are none, or they were cut off.
    }
  }

  #currentStamp(): string {
    const { ino, size, mtimeNs } = statSync(this.#client.name, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  }

  #noticeChange(): void {
    const stamp = this.#currentStamp();
    if (stamp !== this.#stamp) this.#unseen++;
    this.#stamp = stamp;
  }

  #pragma(mode: 'NOOP' | 'PASSIVE' | 'TRUNCATE'): LogState {
    return (this.#client.pragma(`wal_checkpoint(${mode})`) as [LogState])[0];
  }

  /** Checkpoints if at least that many frames wait. True if none waits afterwards. */
  #checkpoint(leastFrames: number): boolean {
    const before = this.#pragma('NOOP');
    if (before.busy) return false;
    if (before.log - before.checkpointed < leastFrames) return before.log === before.checkpointed;
    this.#noticeChange();
    const after = this.#pragma('PASSIVE');
    if (after.busy) return false;
    const copied = loggedPages(`${this.#client.name}-wal`, this.pageSize, before.checkpointed, after.checkpointed);
    for (const [number, page] of copied) {
      if (dirtyGap(page)) this.dirtyPages.add(number);
      else this.dirtyPages.delete(number);
    }
    this.#stamp = this.#currentStamp();
    return after.log === after.checkpointed;
  }

  #tryCheckpoint(leastFrames: number): void {
    try {
      this.#checkpoint(leastFrames);
    } catch {
      // As with SQLite's own, a checkpoint that fails does not fail the commit. The log keeps the pages.
    }
  }
}
