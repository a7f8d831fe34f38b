import type { Table } from '@lancedb/lancedb';
import type { IndexStage } from '../../archive/tables.ts';
import { PassageRows } from './passage-rows.ts';

/** A keyword row holds its terms, so it is ten or twenty times the size of a vector table's. */
const MAX_ROWS = { keywords: 150_000, vectors: 2_000_000 };
/** No further table is loaded while the cache holds this much. */
const MAX_BYTES = 64 * 2 ** 20;
/** A command that searches once or twice and ends would gain nothing. */
const SEARCHES_BEFORE_LOADING = 4;
const IDLE_MS = 5 * 60_000;

interface Cached {
  build: string;
  searches: number;
  rows?: PassageRows;
  expiry: NodeJS.Timeout;
}

/** Names the build of a table's search index. Undefined for a table that has none, or is too large to cache. */
async function buildOf(table: Table, stage: IndexStage): Promise<string | undefined> {
  const column = stage === 'keywords' ? 'terms' : 'vector';
  const index = (await table.listIndices()).find(({ columns }) => columns.includes(column));
  if (!index?.indexUuid || (await table.countRows()) > MAX_ROWS[stage]) return undefined;
  return `${index.indexUuid} ${index.numSegments}`;
}

/**
 * Keeps the rows of busy tables in memory, because LanceDB takes longer to fetch its matches than to find them.
 * A row id names the same row in every version that has the same build of the index. So a write changes nothing here,
 * and a merge or a rebuild starts over.
 */
export class RowCache {
  readonly #builds = new WeakMap<Table, string | undefined>();
  readonly #cached = new Map<string, Cached>();
  #isLoading = false;

  /** The rows that the table had at some time, if they are in memory. It never waits for them to be read. */
  async rowsOf(name: string, table: Table, stage: IndexStage): Promise<PassageRows | undefined> {
    if (!this.#builds.has(table)) this.#builds.set(table, await buildOf(table, stage));
    const build = this.#builds.get(table);
    if (this.#cached.get(name)?.build !== build) this.forget(name);
    if (!build) return undefined;
    const cached = this.#cached.get(name) ?? this.#add(name, build);
    cached.expiry.refresh();
    if (!cached.rows && ++cached.searches >= SEARCHES_BEFORE_LOADING) void this.#load(cached, table, stage);
    return cached.rows;
  }

  forget(name: string): void {
    clearTimeout(this.#cached.get(name)?.expiry);
    this.#cached.delete(name);
  }

  clear(): void {
    for (const name of this.#cached.keys()) this.forget(name);
  }

  #add(name: string, build: string): Cached {
    const cached = { build, searches: 0, expiry: setTimeout(() => this.forget(name), IDLE_MS).unref() };
    this.#cached.set(name, cached);
    return cached;
  }

  async #load(cached: Cached, table: Table, stage: IndexStage): Promise<void> {
    const bytes = [...this.#cached.values()].reduce((sum, { rows }) => sum + (rows?.bytes ?? 0), 0);
    if (this.#isLoading || bytes >= MAX_BYTES) return;
    this.#isLoading = true;
    // The searches themselves report a table that cannot be read.
    cached.rows = await PassageRows.read(table, stage).catch(() => undefined);
    cached.searches = 0;
    this.#isLoading = false;
  }
}
