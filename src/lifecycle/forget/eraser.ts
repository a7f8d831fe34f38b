import type { Store } from '../../store/store.ts';
import { loggableError } from '../../support/loggable-error.ts';
import { messageOf, Problem } from '../../support/problem.ts';
import { takeTurns } from '../../support/take-turns.ts';
import { completeErasures, lastErasure, pendingErasures } from './erasures.ts';
import { Scrubber } from './scrubber.ts';

/** Erasing rewrites a space's index, so deletes that come close together share one run. */
const DELAY_MS = { first: 5000, retry: 60_000 };
const SPACES_AT_ONCE = 4;
const ARCHIVE = 'archive';

async function settleAll(work: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason;
}

/**
 * Takes what was deleted off the disk. What is due is read from the archive, so a crash loses none.
 * A space whose index is slow or failing holds up no other.
 */
export class Eraser {
  readonly #store: Store;
  /** A read-only node deletes nothing. */
  readonly #scrubber?: Scrubber;
  readonly #inTurn = takeTurns();
  /** The last erasure that SQLite's files are known to be clean of. */
  #scrubbedUpTo = 0;
  #timer?: NodeJS.Timeout;
  #retry?: NodeJS.Timeout;

  constructor(store: Store) {
    this.#store = store;
    if (store.settings.readOnlyNode) return;
    this.#scrubber = new Scrubber(store.db);
    // An earlier run may have ended between a delete and its erasure.
    this.schedule();
  }

  /** Call it after a delete. With `wait`, it resolves when all that was deleted from the space, or from any, is erased. */
  async follow(wait: boolean, spaceKey?: number): Promise<void> {
    if (!wait) return this.schedule();
    await (spaceKey === undefined ? this.#eraseAll() : this.#erase(spaceKey)).catch((error: unknown) => {
      throw new Problem(503, `It is deleted, but not yet erased from disk, which will be retried. ${messageOf(error)}`);
    });
  }

  /** Resolves when all that was deleted is out of SQLite's files. It leaves the index for later. */
  scrubArchive(): Promise<void> {
    return this.#scrub(lastErasure(this.#store.db)?.key ?? 0);
  }

  /** SQLite's files are not scrubbed while `work` runs. */
  holdDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(ARCHIVE, work);
  }

  schedule(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#inTurn(ARCHIVE, async () => this.#scrubber?.prepare()).catch(() => {});
      this.#eraseAll().catch(() => {});
    }, DELAY_MS.first).unref();
  }

  /** Closes the archive. */
  async close(): Promise<void> {
    clearTimeout(this.#timer);
    clearTimeout(this.#retry);
    await (this.#scrubber ?? this.#store.db.$client).close();
  }

  async #eraseAll(): Promise<void> {
    const due = new Set(pendingErasures(this.#store.db).map(({ spaceKey }) => spaceKey)).values();
    const errors: unknown[] = [];
    const takeNext = async (): Promise<void> => {
      for (const spaceKey of due) await this.#erase(spaceKey).catch((error: unknown) => errors.push(error));
    };
    await Promise.all(Array.from({ length: SPACES_AT_ONCE }, takeNext));
    if (errors.length > 0) throw errors[0];
  }

  async #erase(spaceKey: number): Promise<void> {
    const { db, index, log } = this.#store;
    try {
      await this.#inTurn(String(spaceKey), async () => {
        const last = lastErasure(db, spaceKey);
        if (!last) return;
        await settleAll([
          last.space === null ? index.dropSpace(spaceKey) : index.erase(spaceKey),
          this.#scrub(last.key),
        ]);
        completeErasures(db, spaceKey, last.key);
      });
    } catch (error) {
      // If the service has stopped, the next start erases it.
      if (db.$client.open) {
        log.warn({ error: loggableError(error) }, 'Erasing will be retried.');
        this.#retry ??= setTimeout(() => {
          this.#retry = undefined;
          this.schedule();
        }, DELAY_MS.retry).unref();
      }
      throw error;
    }
  }

  /** One scrub serves every space. */
  #scrub(erasureKey: number): Promise<void> {
    return this.#inTurn(ARCHIVE, async () => {
      if (erasureKey <= this.#scrubbedUpTo) return;
      const upTo = lastErasure(this.#store.db)?.key ?? erasureKey;
      await this.#scrubber?.scrub();
      this.#scrubbedUpTo = upTo;
    });
  }
}
