import { readSync, writeSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import type { Database } from '../../archive/database.ts';
import { Problem } from '../../support/problem.ts';
import { Checkpointer } from './checkpointer.ts';
import { dirtyGap, MOST_PAGES } from './page-gaps.ts';

/** Requests are served between two slices. */
const PAGES_A_SLICE = 1000;
const WAIT_FOR_READERS_MS = { inAll: 5000, between: 50 };

/**
 * Takes every copy of deleted rows out of SQLite's files, by emptying the log and zeroing each `dirtyGap` in place.
 * SQLite never reads those bytes, so neither a crash halfway nor a reader in another process sees a difference.
 */
export class Scrubber {
  readonly #client: Database['$client'];
  readonly #checkpointer: Checkpointer;
  /** It stays open as long as the archive, because closing it would drop this process's locks on the file. */
  #file?: Promise<FileHandle>;

  constructor(db: Database) {
    this.#client = db.$client;
    this.#checkpointer = new Checkpointer(db);
  }

  /** Does ahead of time what the first erasure after a crash, a restore or an upgrade would have to. */
  async prepare(): Promise<void> {
    if (!this.#checkpointer.isComplete) await this.#checkpointer.survey(await this.#open());
  }

  /** Call it once at a time. */
  async scrub(): Promise<void> {
    if (!this.#canTellPagesApart()) {
      this.#client.exec('vacuum');
      return this.#withEmptyLog(() => {});
    }
    const file = await this.#open();
    // Balancing a tree can move a gap to another page, so it is done only when no page at all is dirty.
    for (let isClean = false; !isClean; ) {
      await this.prepare();
      await this.#withEmptyLog(() => {
        if (!this.#checkpointer.isComplete) return;
        this.#zeroSlice(file);
        isClean = this.#checkpointer.dirtyPages.size === 0;
      });
      await file.datasync();
    }
  }

  /** Closes the archive too, which must come first. */
  async close(): Promise<void> {
    const file = await this.#file?.catch(() => undefined);
    // The notes must not call a page clean whose zeros are not on the disk.
    await file?.datasync().catch(() => {});
    this.#checkpointer.close();
    this.#client.close();
    await file?.close();
  }

  #open(): Promise<FileHandle> {
    this.#file ??= open(this.#client.name, 'r+').catch((error: unknown) => {
      this.#file = undefined;
      throw error;
    });
    return this.#file;
  }

  /** Auto-vacuum, which only another program would turn on, adds pages that start like a b-tree's. */
  #canTellPagesApart(): boolean {
    const [pages, autoVacuum] = ['page_count', 'auto_vacuum'].map((name) =>
      this.#client.pragma(name, { simple: true }),
    );
    return Number(pages) < MOST_PAGES && autoVacuum === 0;
  }

  async #withEmptyLog(work: () => void): Promise<void> {
    const deadline = Date.now() + WAIT_FOR_READERS_MS.inAll;
    while (!this.#checkpointer.withEmptyLog(work)) {
      if (Date.now() > deadline) {
        throw new Problem(503, 'Another program is reading the archive, so its log cannot be emptied.');
      }
      await setTimeout(WAIT_FOR_READERS_MS.between);
    }
  }

  #zeroSlice({ fd }: FileHandle): void {
    if (!this.#canTellPagesApart()) throw new Problem(503, 'The archive changed its layout while it was being erased.');
    const { dirtyPages, pageSize } = this.#checkpointer;
    // Otherwise SQLite would write a gap back from its cache.
    this.#client.pragma('shrink_memory');
    const page = Buffer.alloc(pageSize);
    let left = PAGES_A_SLICE;
    for (const number of dirtyPages) {
      if (left-- === 0) return;
      const offset = (number - 1) * pageSize;
      const gap = readSync(fd, page, 0, pageSize, offset) === pageSize && dirtyGap(page);
      if (gap) writeSync(fd, page.fill(0), 0, gap.end - gap.start, offset + gap.start);
      dirtyPages.delete(number);
    }
  }
}
