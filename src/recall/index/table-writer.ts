import { type Connection, Index, type IndexConfig, type Table } from '@lancedb/lancedb';
import type { Table as ArrowTable } from 'apache-arrow';
import type { IndexStage } from '../../archive/tables.ts';
import { openIfExists } from './index-store.ts';
import { diskBytes, removeLeftovers } from './table-folder.ts';
import type { TableShape } from './table-shape.ts';

/** Below this, scanning every vector is as quick as an index, and exact. */
const MIN_INDEXED_VECTORS = 2000;
/** With this many bits a dimension, the index ranks well by itself, and a search never reads the full vectors. */
const CODE_BITS = 7;
/** Partitions no longer fit a table that has grown or shrunk this many times. */
const REFIT_FACTOR = 3;
/** From this size on, a filter on these columns needs an index to be quick. */
const FILTER_INDEXES = { fromRows: 50_000, columns: ['created', 'session'] };

/** Terms arrive ready-made, so LanceDB only splits them on spaces. */
function keywordIndex(): Index {
  const off = { stem: false, removeStopWords: false, asciiFolding: false, lowercase: false, withPosition: false };
  return Index.fts({ baseTokenizer: 'whitespace', maxTokenLength: 400, ...off });
}

async function searchIndexOf(table: Table): Promise<IndexConfig | undefined> {
  return (await table.listIndices()).find(({ columns }) => !FILTER_INDEXES.columns.includes(String(columns[0])));
}

async function indexFilters(table: Table): Promise<void> {
  if ((await table.countRows()) < FILTER_INDEXES.fromRows) return;
  const indexed = (await table.listIndices()).flatMap(({ columns }) => columns);
  for (const column of FILTER_INDEXES.columns) {
    if (!indexed.includes(column)) await table.createIndex(column, { config: Index.btree() });
  }
}

/** What the store holds of a table's past. */
interface History {
  oldestVersion: number;
  /** The most rows, deleted or not, that the files and the index may hold. */
  storedRows: number;
}

async function historyOf(table: Table): Promise<History> {
  const history = { oldestVersion: Infinity, storedRows: 0 };
  for (const { version, metadata } of await table.listVersions()) {
    history.oldestVersion = Math.min(history.oldestVersion, version);
    history.storedRows = Math.max(history.storedRows, Number(metadata.total_data_file_rows));
  }
  return history;
}

/** Changes one LanceDB table. Readers keep the version that they have until they are told of a newer one. */
export class TableWriter {
  readonly #connection: Connection;
  readonly #name: string;
  readonly #stage: IndexStage;
  readonly #folder?: string;
  #table?: Table;
  /** Reading it opens every version, so it is kept until a version is removed. */
  #history?: History;

  /** `folder` is the table's own, if it is on disk. */
  constructor(connection: Connection, name: string, stage: IndexStage, folder?: string) {
    this.#connection = connection;
    this.#name = name;
    this.#stage = stage;
    this.#folder = folder;
  }

  async write(staleKeys: number[], rows: ArrowTable): Promise<void> {
    let table = await this.#open();
    if (!table) {
      table = await this.#connection.createEmptyTable(this.#name, rows.schema, { mode: 'overwrite' });
      this.#table = table;
    }
    await this.remove(staleKeys);
    if (rows.numRows > 0) await table.add(rows);
    if (this.#history) this.#history.storedRows += rows.numRows;
    // Keyword search needs its index to exist, even if most rows are not in it yet.
    if (this.#stage === 'keywords' && !(await searchIndexOf(table))) await this.#buildIndex(table);
  }

  async remove(keys: number[]): Promise<void> {
    if (keys.length > 0) await (await this.#open())?.delete(`entry in (${keys.join(',')})`);
  }

  /** 0 while there is no table. */
  async version(): Promise<number> {
    return (await (await this.#open())?.version()) ?? 0;
  }

  async shape(): Promise<TableShape> {
    const table = await this.#open();
    if (!table) return { rows: 0, tailRows: 0, files: 0, versions: 0, neededBytes: 0 };
    this.#history ??= await historyOf(table);
    const { oldestVersion, storedRows } = this.#history;
    const [{ numRows, totalBytes, fragmentStats }, index] = await Promise.all([table.stats(), searchIndexOf(table)]);
    return {
      rows: numRows,
      tailRows: index?.numUnindexedRows ?? numRows,
      files: fragmentStats.numFragments,
      versions: (await table.version()) - oldestVersion + 1,
      neededBytes: (totalBytes * numRows) / Math.max(storedRows, 1),
      diskBytes: this.#folder ? diskBytes(this.#folder) : undefined,
    };
  }

  /** Gathers the newest rows into one file. Merging would do that too, but it copies the whole table. */
  async gatherTail(): Promise<void> {
    const table = await this.#open();
    const { rows, tailRows } = await this.shape();
    if (!table || tailRows === 0) return;
    const [first] = await table
      .takeOffsets([rows - tailRows])
      .select(['entry'])
      .withRowId()
      .toArray();
    await table.update({ where: `_rowid >= ${first._rowid}`, valuesSql: { entry: 'entry' } });
  }

  /** Brings the tail into the index, and removes the files of versions from before `keepFrom`. */
  async merge(keepFrom = new Date(0)): Promise<void> {
    const table = await this.#open();
    if (!table) return;
    const index = await searchIndexOf(table);
    const fittedRows = Number(index?.name.split('_')[1] ?? 0);
    const rows = await table.countRows();
    const isMisfit = rows >= fittedRows * REFIT_FACTOR || rows * REFIT_FACTOR <= fittedRows;
    // A keyword table lacks its index after a kill in the middle of `rewrite`.
    if (!index || (this.#stage === 'vectors' && isMisfit)) {
      if (index) await table.dropIndex(index.name);
      await this.#buildIndex(table);
    }
    this.#history = undefined;
    await table.optimize({ cleanupOlderThan: keepFrom });
    await indexFilters(table);
  }

  /** Leaves one file and no tail, and removes no version. LanceDB joins only files that the index covers alike. */
  async mergeFully(): Promise<void> {
    const before = await this.version();
    await this.merge();
    if ((await this.version()) > before) await this.merge();
  }

  /** Writes every row and the index anew. Deleting only marks rows, and merging leaves most of them on disk. */
  async rewrite(): Promise<void> {
    const table = await this.#open();
    if (!table) return;
    for (const index of await table.listIndices()) await table.dropIndex(index.name);
    await table.update({ valuesSql: { entry: 'entry' } });
    await table.optimize({ cleanupOlderThan: new Date(0) });
    await this.#buildIndex(table);
    await indexFilters(table);
  }

  /** Removes the files of all versions but the latest. No other process writes, so unfinished files are garbage too. */
  async removeOldVersions(): Promise<void> {
    this.#history = undefined;
    await (await this.#open())?.optimize({ cleanupOlderThan: new Date(), deleteUnverified: true });
    if (this.#folder) removeLeftovers(this.#folder);
  }

  async #open(): Promise<Table | undefined> {
    this.#table ??= await openIfExists(this.#connection, this.#name, this.#folder);
    return this.#table;
  }

  async #buildIndex(table: Table): Promise<void> {
    if (this.#stage === 'keywords') return table.createIndex('terms', { config: keywordIndex() });
    const rows = await table.countRows();
    if (rows < MIN_INDEXED_VECTORS) return;
    const numPartitions = Math.ceil(Math.sqrt(rows) / 4);
    const config = Index.ivfRq({
      distanceType: 'dot',
      numPartitions,
      numBits: CODE_BITS,
      sampleRate: 96,
      maxIterations: 20,
    });
    await table.createIndex('vector', { config, name: `fitted_${rows}` });
  }
}
