import { availableParallelism } from 'node:os';
import type { EntryRow, IndexStage } from '../../archive/schema.ts';
import type { Embed } from '../../inference/embedder.ts';
import type { ManifestFor } from '../../inference/manifest.ts';
import type { ModelLocation } from '../../inference/model-files.ts';
import { lazy } from '../../support/lazy.ts';
import { sendEvent, serveCalls } from '../../support/serve-calls.ts';
import { connectIndex } from './layout.ts';
import { keywordRows, vectorRows } from './rows.ts';
import { type TableShape, TableWriter } from './table-writer.ts';

export interface IndexWorkerSetup {
  folder: string;
  model: ModelLocation<ManifestFor<'embedding'>>;
}

export interface TableAddress {
  name: string;
  stage: IndexStage;
}

const { folder, model }: IndexWorkerSetup = JSON.parse(String(process.argv[2]));
const connection = lazy(() => connectIndex(folder, 32));
const embedder = lazy(async () => {
  const { loadEmbedder } = await import('../../inference/embedder.ts');
  return loadEmbedder({ ...model, threads: Math.min(availableParallelism(), 8), onDownload: sendEvent });
});
const writers = new Map<string, TableWriter>();

async function writerOf({ name, stage }: TableAddress): Promise<TableWriter> {
  const writer = writers.get(name) ?? new TableWriter(await connection(), name, stage);
  writers.set(name, writer);
  return writer;
}

const api = {
  async write(table: TableAddress, staleKeys: number[], entries: EntryRow[]): Promise<void> {
    const { dimensions, multilingual } = model.manifest;
    const embed: Embed = async (...args) => (await embedder())(...args);
    const rows =
      table.stage === 'keywords' ? keywordRows(entries) : await vectorRows(entries, embed, dimensions, multilingual);
    await (await writerOf(table)).write(staleKeys, rows);
  },
  shape: async (table: TableAddress): Promise<TableShape> => (await writerOf(table)).shape(),
  merge: async (table: TableAddress, keepFrom: Date): Promise<void> => (await writerOf(table)).merge(keepFrom),
  async maintain(table: TableAddress, step: 'gatherTail' | 'rewrite' | 'removeOldVersions'): Promise<void> {
    await (await writerOf(table))[step]();
  },
};
export type IndexWorkerApi = typeof api;
serveCalls(api);
