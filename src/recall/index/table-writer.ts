import { type Connection, Index, type Table } from '@lancedb/lancedb';
import type { Table as ArrowTable } from 'apache-arrow';
import type { IndexStage } from '../../archive/schema.ts';

/** Below this, scanning every vector is as quick as an index, and exact. */
const MIN_INDEXED_VECTORS = 8000;

/** Terms arrive ready-made, so LanceDB only splits them on spaces. */
function keywordIndex(): Index {
  const off = { stem: false, removeStopWords: false, asciiFolding: false, lowercase: false, withPosition: false };
  return Index.fts({ baseTokenizer: 'whitespace', maxTokenLength: 400, ...off });
}

/** Changes one LanceDB table. Readers keep the version that they have until they are told of a newer one. */
export class TableWriter {
  readonly #connection: Connection;
  readonly #name: string;
  readonly #stage: IndexStage;
  #table?: Table;

  constructor(connection: Connection, name: string, stage: IndexStage) {
    this.#connection = connection;
    this.#name = name;
    this.#stage = stage;
  }

  async write(staleKeys: number[], rows: ArrowTable): Promise<void> {
    let table = await this.#open();
    if (!table) {
      table = await this.#connection.createEmptyTable(this.#name, rows.schema, { mode: 'overwrite' });
      this.#table = table;
    }
    if (staleKeys.length > 0) await table.delete(`entry in (${staleKeys.join(',')})`);
    if (rows.numRows > 0) await table.add(rows);
    // Keyword search needs its index to exist, even if most rows are not in it yet.
    if (this.#stage === 'keywords' && (await table.listIndices()).length === 0) await this.#buildIndex(table);
  }

  /** Merges small files and brings new rows into the index. */
  async merge(): Promise<void> {
    const table = await this.#open();
    if (!table) return;
    await table.optimize();
    if ((await table.listIndices()).length === 0) await this.#buildIndex(table);
  }

  /** Writes every row and the index anew. Deleting only marks rows, and merging leaves most of them on disk. */
  async rewrite(): Promise<void> {
    const table = await this.#open();
    if (!table) return;
    for (const index of await table.listIndices()) await table.dropIndex(index.name);
    await table.update({ valuesSql: { entry: 'entry' } });
    await table.optimize();
    await this.#buildIndex(table);
  }

  /** Removes the files of all versions but the latest. No other process writes, so unfinished files are garbage too. */
  async removeOldVersions(): Promise<void> {
    await (await this.#open())?.optimize({ cleanupOlderThan: new Date(), deleteUnverified: true });
  }

  async #open(): Promise<Table | undefined> {
    if (!this.#table && (await this.#connection.tableNames()).includes(this.#name)) {
      this.#table = await this.#connection.openTable(this.#name);
    }
    return this.#table;
  }

  async #buildIndex(table: Table): Promise<void> {
    if (this.#stage === 'keywords') return table.createIndex('terms', { config: keywordIndex() });
    const rows = await table.countRows();
    if (rows < MIN_INDEXED_VECTORS) return;
    const numPartitions = Math.ceil(Math.sqrt(rows) / 4);
    await table.createIndex('vector', { config: Index.ivfRq({ distanceType: 'dot', numPartitions }) });
  }
}
