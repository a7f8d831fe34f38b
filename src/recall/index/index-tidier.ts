import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { RightOfWay } from '../../support/right-of-way.ts';
import { takeTurns } from '../../support/take-turns.ts';
import { connectStore, faultOf, folderOf, type IndexStore } from './index-store.ts';
import { looksTidy } from './table-folder.ts';
import type { TableKeeper } from './table-keeper.ts';
import { isBloated } from './table-shape.ts';
import { TableWriter } from './table-writer.ts';

export interface TidierOptions {
  store: IndexStore;
  searches: RightOfWay;
  /** Runs work in the keeper's turn, and rebuilds the table if it turns out to be damaged. */
  change: (keeper: TableKeeper, work: () => Promise<void>) => Promise<void>;
  warn: (message: string) => void;
}

/** A table is at rest when it has not been written for this long. Tidying copies it, so a large one waits longer. */
const REST_MS = { least: 10_000, perRow: 2 };
/** A command's own service lives for a moment, and would otherwise never get a bloated table tidied. */
const FINISH_WITHIN_MS = 20_000;

/** Merges the tables that are at rest and frees their old files, one table at a time. */
export class IndexTidier {
  readonly #options: TidierOptions;
  readonly #timers = new Map<TableKeeper, NodeJS.Timeout>();
  readonly #inTurn = takeTurns();
  #surveying?: Promise<void>;
  #isStopped = false;
  /** One bloated table suggests more, so the survey then goes on for as long as `stop` allows. */
  #isShrinking = false;

  constructor(options: TidierOptions) {
    this.#options = options;
  }

  /** Finds what earlier runs left, in the background. A bloated table is tidied at once, and the others at rest. */
  survey(keepers: TableKeeper[]): void {
    this.#surveying = (async () => {
      for (const keeper of keepers) {
        await setImmediate();
        await this.#options.searches.giveWay();
        if (this.#isStopped && !this.#isShrinking) return;
        // A table that cannot be read is mended by the search or write that meets it.
        await this.#examine(keeper).catch(() => {});
      }
    })();
  }

  /** Call it after each write. */
  tidyAtRest(keeper: TableKeeper, rows = keeper.rows): void {
    if (this.#isStopped) return;
    clearTimeout(this.#timers.get(keeper));
    const tidy = (): void => {
      this.#timers.delete(keeper);
      void this.#tidy(keeper);
    };
    this.#timers.set(keeper, setTimeout(tidy, Math.max(REST_MS.least, rows * REST_MS.perRow)).unref());
  }

  /** Lets the tidying that is under way finish, within limits. */
  async stop(keepers: Iterable<TableKeeper>): Promise<void> {
    this.#isStopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    const finished = Promise.allSettled([this.#surveying, ...[...keepers].map(({ tidying }) => tidying)]);
    await Promise.race([finished, sleep(FINISH_WITHIN_MS, undefined, { ref: false })]);
    this.#isShrinking = false;
  }

  async #examine(keeper: TableKeeper): Promise<void> {
    const { store, change } = this.#options;
    const { name, stage, written } = keeper.address;
    const folder = folderOf(store, name);
    if (written === 0 || (folder && looksTidy(folder))) return;
    // In this process, so that a start with nothing to do starts no worker.
    const shape = await new TableWriter(await connectStore(store), name, stage, folder).shape();
    if (isBloated(shape)) {
      this.#isShrinking = true;
      await change(keeper, () => keeper.tidy());
    } else if (folder || shape.versions > 1) this.tidyAtRest(keeper, shape.rows);
  }

  #tidy(keeper: TableKeeper): Promise<void> {
    const { store, searches, change, warn } = this.#options;
    return this.#inTurn('', async () => {
      await searches.giveWay();
      // A write that came meanwhile has set a new timer.
      if (this.#isStopped || this.#timers.has(keeper)) return;
      await change(keeper, () => keeper.tidy()).catch((error) => {
        if (!this.#isStopped) warn(`The index table ${keeper.address.name} was not tidied: ${faultOf(store, error)}`);
      });
    });
  }
}
