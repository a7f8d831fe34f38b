import { type Connection, MatchQuery, type Table } from '@lancedb/lancedb';
import type { Table as ArrowTable } from 'apache-arrow';
import type { Range } from '../text/split-text.ts';
import { PLACE_LENGTH } from './layout.ts';

export interface PassageMatch extends Range {
  entryKey: number;
  /** BM25 for keywords, cosine similarity for vectors. */
  score: number;
  /** The same for copies of a message. */
  wording: number;
  /** Of a keyword match: the passage's terms, with a space between them. */
  terms?: string;
}

export interface SearchScope {
  table: string;
  /** SQL, applied before the best rows are cut. */
  filter?: string;
  limit: number;
}

const PROBED_PARTITIONS = 32;

function toMatches(rows: ArrowTable, scoreColumn?: string): PassageMatch[] {
  if (rows.numRows === 0) return [];
  const terms = rows.getChild('terms');
  const places: Uint32Array = rows.getChild('place')?.getChildAt(0)?.toArray();
  const scores = scoreColumn && rows.getChild(scoreColumn)?.toArray();
  return Array.from({ length: rows.numRows }, (_, row) => {
    const [entryKey = 0, start = 0, end = 0, wording = 0] = places.subarray(row * PLACE_LENGTH);
    return { entryKey, start, end, wording, terms: terms?.get(row), score: scores ? scores[row] : 0 };
  });
}

/** Searches the tables that the index worker writes. Each is read at one version until `refresh`. */
export class IndexReader {
  readonly #connection: Connection;
  readonly #tables = new Map<string, Table>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async refresh(name: string): Promise<void> {
    this.#tables.set(name, await this.#connection.openTable(name));
  }

  forget(name: string): void {
    this.#tables.delete(name);
  }

  async countRows(name: string): Promise<number> {
    return (await this.#read(name, (table) => table.countRows())) ?? 0;
  }

  async matchKeywords(terms: string[], { table, filter, limit }: SearchScope): Promise<PassageMatch[]> {
    if (terms.length === 0) return [];
    const rows = await this.#read(table, (opened) => {
      const query = opened.query().fullTextSearch(new MatchQuery(terms.join(' '), 'terms'));
      if (filter) query.where(filter);
      return query.select(['place', 'terms', '_score']).limit(limit).toArrow();
    });
    return rows ? toMatches(rows, '_score') : [];
  }

  async matchVector(vector: Float32Array, { table, filter, limit }: SearchScope): Promise<PassageMatch[]> {
    const rows = await this.#read(table, (opened) => {
      const query = opened.vectorSearch(vector).column('vector').distanceType('dot').nprobes(PROBED_PARTITIONS);
      // What passes a filter may lie in any partition. Zero lifts the limit.
      if (filter) query.where(filter).maximumNprobes(0);
      return query.select(['place', '_distance']).limit(limit).toArrow();
    });
    const matches = rows ? toMatches(rows, '_distance') : [];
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

  async #read<Result>(name: string, read: (table: Table) => Promise<Result>): Promise<Result | undefined> {
    const table = this.#tables.get(name);
    if (!table) return undefined;
    try {
      return await read(table);
    } catch {
      // Clean-up may have removed this version's files while it was being read.
      return this.#tables.has(name) ? read(await this.#connection.openTable(name)) : undefined;
    }
  }
}
