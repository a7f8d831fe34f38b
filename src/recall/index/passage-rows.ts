import type { Table } from '@lancedb/lancedb';
import type { Table as ArrowTable, Vector } from 'apache-arrow';
import type { IndexStage } from '../../archive/tables.ts';
import type { Range } from '../../text/split-text.ts';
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

/** What a search needs of each row that it finds. */
export const MATCH_COLUMNS = { keywords: ['place', 'terms'], vectors: ['place'] };

/** Rows that were read from a table. Those that were read with their ids can be looked up by id. */
export class PassageRows {
  readonly length: number;
  readonly bytes: number;
  readonly #ids: BigUint64Array;
  readonly #places: Uint32Array;
  readonly #terms: Vector | null;

  /** Reads the rows with these ids, or all. */
  static async read(table: Table, stage: IndexStage, ids?: bigint[]): Promise<PassageRows> {
    const query = ids ? table.takeRowIds(ids) : table.query();
    return new PassageRows(await query.select(MATCH_COLUMNS[stage]).withRowId().toArrow());
  }

  constructor(rows: ArrowTable) {
    this.length = rows.numRows;
    this.#ids = rows.getChild('_rowid')?.toArray() ?? new BigUint64Array();
    this.#places = rows.getChild('place')?.getChildAt(0)?.toArray() ?? new Uint32Array();
    this.#terms = rows.getChild('terms');
    this.bytes = this.#ids.byteLength + this.#places.byteLength + (this.#terms?.byteLength ?? 0);
  }

  at(row: number, score: number): PassageMatch {
    const [entryKey = 0, start = 0, end = 0, wording = 0] = this.#places.subarray(row * PLACE_LENGTH);
    return { entryKey, start, end, wording, terms: this.#terms?.get(row), score };
  }

  /** A binary search, since LanceDB gives rows in the order of their ids. */
  byId(id: bigint, score: number): PassageMatch | undefined {
    let [low, high] = [0, this.#ids.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#ids[middle] as bigint) < id) low = middle + 1;
      else high = middle;
    }
    return this.#ids[low] === id ? this.at(low, score) : undefined;
  }
}
