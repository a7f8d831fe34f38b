import type { Database } from '../../archive/database.ts';
import { liveEntries } from '../../archive/entries.ts';
import type { EntryRow } from '../../archive/tables.ts';
import type { Range } from '../../text/split-text.ts';
import type { PassageMatch } from '../index/passage-rows.ts';
import type { SearchIndex } from '../index/search-index.ts';
import { entryText } from '../passages.ts';
import { filterSql, type SearchFilter } from '../search/filter.ts';
import { type Piece, type Point, piecesOf, pointOf } from './points.ts';

export interface OverlapScope {
  spaceKey: number;
  filter: SearchFilter;
  excludedSessionKey?: number;
}

interface Source {
  entry: EntryRow;
  speech: string;
  pieces: Piece[];
}

export interface EarlierPoint extends Range {
  source: Source;
  point: Point;
}

const PASSAGES = { keywords: 5, vectors: 8 };
/** Tool output is in the keyword table too, and is passed over. */
const KEYWORD_ROWS = 30;

/** Finds stored paragraphs that are worth comparing with a draft's. Each entry is read once in a request. */
export class EarlierPoints {
  readonly #db: Database;
  readonly #index: SearchIndex;
  readonly #spaceKey: number;
  readonly #filter?: string;
  readonly #sources = new Map<number, Source>();

  constructor(db: Database, index: SearchIndex, { spaceKey, filter, excludedSessionKey }: OverlapScope) {
    this.#db = db;
    this.#index = index;
    this.#spaceKey = spaceKey;
    const conditions = [filterSql(filter), excludedSessionKey && `session != ${excludedSessionKey}`];
    this.#filter = conditions.filter(Boolean).join(' and ') || undefined;
  }

  async near({ terms }: Point, vector?: Float32Array): Promise<EarlierPoint[]> {
    const { reader } = this.#index;
    const filter = this.#filter;
    const table = (stage: 'keywords' | 'vectors'): string => this.#index.tableOf(this.#spaceKey, stage);
    const [byKeyword, byVector] = await Promise.all([
      reader.matchKeywords([...new Set(terms)], { table: table('keywords'), filter, limit: KEYWORD_ROWS }),
      vector ? reader.matchVector(vector, { table: table('vectors'), filter, limit: PASSAGES.vectors }) : [],
    ]);
    const found = new Map([
      ...this.#piecesAt(byKeyword, PASSAGES.keywords),
      ...this.#piecesAt(byVector, PASSAGES.vectors),
    ]);
    return [...found].flatMap(([{ start, end }, source]) => {
      const point = pointOf(source.speech, { start, end });
      return point ? { source, point, start, end } : [];
    });
  }

  /** A passage may join paragraphs or split one, so this gives all that the best `count` passages touch. */
  *#piecesAt(passages: PassageMatch[], count: number): Generator<[Piece, Source]> {
    let left = count;
    for (const { entryKey, start, end } of passages) {
      const source = this.#source(entryKey);
      if (!source || start >= source.speech.length) continue;
      for (const piece of source.pieces) if (piece.start < end && piece.end > start) yield [piece, source];
      if (--left === 0) return;
    }
  }

  #source(key: number): Source | undefined {
    for (const entry of this.#sources.has(key) ? [] : liveEntries(this.#db, [key])) {
      const { text, speechLength } = entryText(entry);
      const speech = text.slice(0, speechLength);
      this.#sources.set(key, { entry, speech, pieces: piecesOf(speech) });
    }
    return this.#sources.get(key);
  }
}
