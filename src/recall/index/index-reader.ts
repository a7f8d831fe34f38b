import { MatchQuery, type Query, type Table, type VectorQuery } from '@lancedb/lancedb';
import type { Table as ArrowTable } from 'apache-arrow';
import type { IndexStage } from '../../archive/tables.ts';
import { messageOf } from '../../support/problem.ts';
import { untilAborted } from '../../support/until-aborted.ts';
import { requireVersion } from './inspect-table.ts';
import { MATCH_COLUMNS, type PassageMatch, PassageRows } from './passage-rows.ts';
import type { ReadConnection } from './read-connection.ts';
import { RowCache } from './row-cache.ts';

export interface SearchScope {
  table: string;
  /** SQL, applied before the best rows are cut. */
  filter?: string;
  limit: number;
}

export interface ReaderHooks {
  /** Finds a table whose version in use has gone. The default is its latest version. */
  reopen?: (name: string) => Promise<Table>;
  onUnreadable?: (name: string) => void;
  describe: (error: unknown) => string;
  deadlineMs?: number;
}

const PROBED_PARTITIONS = 32;

const SCORE_COLUMN = { keywords: '_score', vectors: '_distance' };

function toMatches(found: ArrowTable, scoreColumn?: string): PassageMatch[] {
  const rows = new PassageRows(found);
  const scores = scoreColumn && found.getChild(scoreColumn)?.toArray();
  return Array.from({ length: rows.length }, (_, row) => rows.at(row, scores ? scores[row] : 0));
}

/** Asks LanceDB only for ids and scores, and then for the few rows that are newer than those in memory. */
async function matchByIds(
  table: Table,
  stage: IndexStage,
  query: Query | VectorQuery,
  cached: PassageRows,
): Promise<PassageMatch[]> {
  const found = await query.select([SCORE_COLUMN[stage]]).withRowId().toArrow();
  const ids: bigint[] = Array.from(found.getChild('_rowid')?.toArray() ?? []);
  const scores = found.getChild(SCORE_COLUMN[stage])?.toArray();
  const matches = ids.map((id, row) => cached.byId(id, scores[row]));
  const missing = ids.filter((_, row) => !matches[row]).sort((a, b) => Number(a - b));
  const newer = missing.length > 0 ? await PassageRows.read(table, stage, missing) : undefined;
  return ids.flatMap((id, row) => matches[row] ?? newer?.byId(id, scores[row]) ?? []);
}

/**
 * Searches the tables that the index worker writes. Each is read at one version until `refresh`.
 * A table that cannot be read gives no matches, and is listed in `faults`.
 */
export class IndexReader {
  readonly faults = new Map<string, string>();
  readonly #tables = new Map<string, Table>();
  readonly #rows = new RowCache();
  readonly #hooks: ReaderHooks;
  readonly #connection: ReadConnection;

  constructor(connection: ReadConnection, hooks: ReaderHooks = { describe: messageOf }) {
    this.#connection = connection;
    this.#hooks = hooks;
  }

  /** Resolves to the version that searches now read. */
  async refresh(name: string, written = 0): Promise<number> {
    const table = await this.open(name);
    const version = await table.version();
    requireVersion({ name, written }, version);
    this.use(name, table);
    return version;
  }

  open(name: string, version?: number): Promise<Table> {
    return this.#connection.open(name, version);
  }

  use(name: string, table: Table): void {
    this.#tables.set(name, table);
    this.faults.delete(name);
  }

  forget(name: string): void {
    this.#tables.delete(name);
    this.#rows.forget(name);
    this.#connection.forget(name);
    this.faults.delete(name);
  }

  markUnreadable(name: string, error: unknown): void {
    this.faults.set(name, this.#hooks.describe(error));
    this.#hooks.onUnreadable?.(name);
  }

  /** Tables that are opened from now on share no cache with earlier ones. */
  reconnect(): Promise<void> {
    return this.#connection.renew();
  }

  close(): void {
    this.#tables.clear();
    this.#rows.clear();
    this.faults.clear();
    this.#connection.close();
  }

  async countRows(name: string): Promise<number> {
    return (await this.#read(name, (table) => table.countRows())) ?? 0;
  }

  async matchKeywords(terms: string[], { table, filter, limit }: SearchScope): Promise<PassageMatch[]> {
    if (terms.length === 0) return [];
    return this.#match(table, 'keywords', (opened) => {
      const query = opened.query().fullTextSearch(new MatchQuery(terms.join(' '), 'terms'));
      if (filter) query.where(filter);
      return query.limit(limit);
    });
  }

  async matchVector(vector: Float32Array, { table, filter, limit }: SearchScope): Promise<PassageMatch[]> {
    const matches = await this.#match(table, 'vectors', (opened) => {
      const query = opened.vectorSearch(vector).column('vector').distanceType('dot').nprobes(PROBED_PARTITIONS);
      // What passes a filter may lie in any partition. Zero lifts the limit.
      if (filter) query.where(filter).maximumNprobes(0);
      return query.limit(limit);
    });
    for (const match of matches) match.score = 1 - match.score;
    return matches;
  }

  /** The passages that pass the filter, in no order and with no score. */
  async scan({ table, filter, limit }: SearchScope & { filter: string }): Promise<PassageMatch[]> {
    const rows = await this.#read(table, (opened) =>
      opened.query().where(filter).select(['place']).limit(limit).toArrow(),
    );
    return rows ? toMatches(rows) : [];
  }

  async #match(name: string, stage: IndexStage, build: (table: Table) => Query | VectorQuery): Promise<PassageMatch[]> {
    const matches = await this.#read(name, async (table) => {
      const cached = await this.#rows.rowsOf(name, table, stage);
      if (cached) return matchByIds(table, stage, build(table), cached);
      const columns = [...MATCH_COLUMNS[stage], SCORE_COLUMN[stage]];
      return toMatches(await build(table).select(columns).toArrow(), SCORE_COLUMN[stage]);
    });
    return matches ?? [];
  }

  async #read<Result>(name: string, read: (table: Table) => Promise<Result>): Promise<Result | undefined> {
    const { deadlineMs } = this.#hooks;
    try {
      const reading = this.#readOrReopen(name, read);
      return await (deadlineMs ? untilAborted(reading, AbortSignal.timeout(deadlineMs)) : reading);
    } catch (error) {
      if (this.#knows(name)) this.markUnreadable(name, error);
      return undefined;
    }
  }

  async #readOrReopen<Result>(name: string, read: (table: Table) => Promise<Result>): Promise<Result | undefined> {
    const table = this.#tables.get(name);
    try {
      if (table) return await read(table);
    } catch {
      // Clean-up may have removed this version's files while it was being read.
    }
    if (!this.#knows(name)) return undefined;
    const { reopen } = this.#hooks;
    // On a writer, `IndexMender` decides whether a table that never opened is damaged.
    if (!table && !reopen) throw new Error(this.faults.get(name));
    const latest = await (reopen ? reopen(name) : this.open(name));
    if (table && !reopen) requireVersion({ name, written: await table.version() }, await latest.version());
    const result = await read(latest);
    if (reopen && this.#knows(name) && this.#tables.get(name) === table) this.use(name, latest);
    return result;
  }

  #knows(name: string): boolean {
    return this.#tables.has(name) || this.faults.has(name);
  }
}
