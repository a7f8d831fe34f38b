import type { Connection } from '@lancedb/lancedb';
import type { Table } from 'apache-arrow';
import type { EntryRow, IndexStage } from '../../archive/tables.ts';
import type { ManifestFor } from '../../inference/manifest.ts';
import { serveCalls } from '../../support/serve-calls.ts';
import { connectStore, faultOf, folderOf, type IndexStore, STORE_VARIABLE } from './index-store.ts';
import { findDamage, proveStore, readPlaces, requireVersion, type TableAddress } from './inspect-table.ts';
import { countPassages, keywordRows, passageTexts, vectorRows } from './rows.ts';
import type { TableShape } from './table-shape.ts';
import { TableWriter } from './table-writer.ts';

const { dimensions, multilingual }: ManifestFor<'embedding'> = JSON.parse(String(process.argv[2]));
const store: IndexStore = JSON.parse(String(process.env[STORE_VARIABLE]));
const writers = new Map<string, { writer: TableWriter; generation: string }>();
let connection: Connection | undefined;

async function withoutKeys<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((error) => Promise.reject(new Error(faultOf(store, error))));
}

/** After a failure the table is opened anew. */
async function using<Result>(table: TableAddress, work: (writer: TableWriter) => Promise<Result>): Promise<Result> {
  const { name, stage, generation } = table;
  try {
    let open = writers.get(name);
    if (open?.generation !== generation) {
      if (open || !connection) connection = await connectStore(store);
      open = { writer: new TableWriter(connection, name, stage, folderOf(store, name)), generation };
      writers.set(name, open);
      requireVersion(table, await open.writer.version());
    }
    return await work(open.writer);
  } catch (error) {
    writers.delete(name);
    connection = undefined;
    throw new Error(faultOf(store, error));
  }
}

async function rowsOf(entries: EntryRow[], vectors?: Float32Array): Promise<Table> {
  return vectors ? vectorRows(entries, async () => vectors, dimensions, multilingual) : keywordRows(entries);
}

const api = {
  passageTexts: (entries: EntryRow[]): string[] => passageTexts(entries, multilingual),
  /** Resolves to the table's new version. A vector table takes the embeddings of the entries' `passageTexts`. */
  async write(table: TableAddress, staleKeys: number[], entries: EntryRow[], vectors?: Float32Array): Promise<number> {
    const rows = await rowsOf(entries, vectors);
    return using(table, (writer) => writer.write(staleKeys, rows).then(() => writer.version()));
  },
  /** Resolves to the table's new version, or to 0 if there is no table. */
  remove: (table: TableAddress, keys: number[]): Promise<number> =>
    using(table, (writer) => writer.remove(keys).then(() => writer.version())),
  /** Builds the keyword rows of a write, and stores nothing. */
  dryRun: (entries: EntryRow[]): void => void keywordRows(entries),
  countPassages: (stage: IndexStage, entries: EntryRow[]): number[] =>
    entries.map((entry) => countPassages(entry, stage, multilingual)),
  shape: (table: TableAddress): Promise<TableShape> => using(table, (writer) => writer.shape()),
  merge: (table: TableAddress, keepFrom: Date): Promise<void> => using(table, (writer) => writer.merge(keepFrom)),
  maintain: (table: TableAddress, step: 'gatherTail' | 'mergeFully' | 'rewrite' | 'removeOldVersions'): Promise<void> =>
    using(table, (writer) => writer[step]()),
  findDamage: (table: TableAddress): Promise<string | undefined> => withoutKeys(findDamage(store, table)),
  proveStore: (): Promise<void> => withoutKeys(proveStore(store)),
  readPlaces: (table: TableAddress): Promise<Uint32Array> => withoutKeys(readPlaces(store, table)),
};
export type IndexWorkerApi = typeof api;
serveCalls(api);
