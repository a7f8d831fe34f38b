// The only file of this benchmark that reaches into the archive, the index and the models. The rest goes through HTTP.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Table } from '@lancedb/lancedb';
import { type Database, openDatabase, transaction } from '../../dist/archive/database.js';
import { messageEncoder } from '../../dist/archive/encode-message.js';
import { liveEntries } from '../../dist/archive/entries.js';
import { indexVersion, startRebuild } from '../../dist/archive/index-versions.js';
import { SessionWriter } from '../../dist/archive/session-writer.js';
import { createSession } from '../../dist/archive/sessions.js';
import { createSpace } from '../../dist/archive/spaces.js';
import { type IndexStage, indexStages } from '../../dist/archive/tables.js';
import { type Embed, loadEmbedder } from '../../dist/inference/embedder.js';
import { type ManifestFor, readManifest } from '../../dist/inference/manifest.js';
import { ensureModelFiles, type ModelLocation } from '../../dist/inference/model-files.js';
import { IndexReader } from '../../dist/recall/index/index-reader.js';
import { connectIndex, stageVersion, tableName } from '../../dist/recall/index/layout.js';
import { ReadConnection } from '../../dist/recall/index/read-connection.js';
import { keywordRows, vectorRows } from '../../dist/recall/index/rows.js';
import { TableWriter } from '../../dist/recall/index/table-writer.js';
import { entryText } from '../../dist/recall/passages.js';
import { loadSettings } from '../../dist/store/settings.js';
import { buildOnce } from './build-once.ts';
import { makeMessages, makeSessions, SPACE } from './corpus.ts';
import { vectorMixer } from './vectors.ts';
import { type Corpus, pathFor, type Workload } from './workload.ts';

export { stopWords } from '../../dist/text/stop-words.js';
export { queryTermsOf } from '../../dist/text/terms.js';

/** In a new archive, keys count up from this. So a message's key is its number plus this. */
const FIRST_KEY = 1;
const ROWS_PER_WRITE = 50_000;
const PROBES = 30;
const CACHE_MEGABYTES = 768;

function locate(model: string): ModelLocation<ManifestFor<'embedding'>> {
  return { manifest: readManifest(model, 'embedding'), folder: loadSettings().modelDir };
}

export function loadEmbed(model: string, threads: number): Promise<Embed> {
  return loadEmbedder({ ...locate(model), threads, onDownload: () => {} });
}

export async function modelFiles(model: string): Promise<{ root: string; onnx: string; maxTokens: number }> {
  const location = locate(model);
  return { ...(await ensureModelFiles(location, () => {})), maxTokens: location.manifest.maxTokens };
}

/** The query vectors on which the index is compared with exact search. */
export async function embedProbes({ model, queries }: Workload): Promise<Float32Array[]> {
  const embed = await loadEmbed(model, 1);
  return Promise.all(queries.idle.slice(0, PROBES).map((query) => embed([query], 'query')));
}

/** Nothing is queued through this connection, since seeding writes the index itself. */
function openUnqueued(path: string): Database {
  const db = openDatabase(path);
  db.$client.exec('create temp trigger no_tasks before insert on index_tasks begin select raise(ignore); end');
  return db;
}

function seedArchive({ passages }: Workload, size: number, path: string): void {
  const db = openUnqueued(path);
  db.$client.exec('pragma journal_mode = MEMORY; pragma synchronous = OFF');
  transaction(db, () => {
    const spaceKey = createSpace(db, SPACE);
    for (const { id, messages } of makeSessions(passages, size)) {
      const session = createSession(db, spaceKey, { id, source: 'api' });
      new SessionWriter(db, session, 'append', Date.now()).write(messages.map(messageEncoder()));
    }
  });
  db.$client.close();
}

/** Hands out the corpus's vectors in its order. */
function preparedEmbed(workload: Workload, size: number): Embed {
  const { dimensions, vectorOf } = vectorMixer(workload);
  const messages = makeMessages(workload.passages, size);
  return async (texts) => {
    const vectors = new Float32Array(texts.length * dimensions);
    for (const [row, text] of texts.entries()) {
      const { value: message } = messages.next();
      if (!message || !text.includes(message.content)) throw new Error('A generated message is not one passage.');
      vectors.set(vectorOf(message), row * dimensions);
    }
    return vectors;
  };
}

async function seedTable(
  workload: Workload,
  size: number,
  { db, stage, writer }: { db: Database; stage: IndexStage; writer: TableWriter },
): Promise<void> {
  const embed = preparedEmbed(workload, size);
  const { dimensions } = locate(workload.model).manifest;
  for (let first = 0; first < size; first += ROWS_PER_WRITE) {
    const keys = Array.from({ length: ROWS_PER_WRITE }, (_, offset) => FIRST_KEY + first + offset);
    const entries = liveEntries(db, keys).sort((a, b) => a.key - b.key);
    await writer.write([], stage === 'keywords' ? keywordRows(entries) : await vectorRows(entries, embed, dimensions));
  }
  await writer.merge();
  await writer.removeOldVersions();
}

/** Builds what a data folder lacks: its archive, and each table that is missing or has another layout. */
export async function seed(workload: Workload, size: number): Promise<void> {
  const folder = pathFor(workload, size, 'data');
  const archive = join(folder, 'archive.sqlite');
  mkdirSync(folder, { recursive: true });
  await buildOnce(archive, (partial) => seedArchive(workload, size, partial));
  const db = openUnqueued(archive);
  const connection = await connectIndex(join(folder, 'index'), 32);
  for (const stage of indexStages) {
    const version = stageVersion(stage, locate(workload.model).manifest);
    const name = tableName(FIRST_KEY, stage, version);
    const exists = (await connection.tableNames()).includes(name);
    if (exists && indexVersion(db, FIRST_KEY, stage)?.version === version) continue;
    console.error(`Indexing the ${stage} of ${size} passages`);
    startRebuild(db, FIRST_KEY, stage, {
      version: 'unfinished',
      model: null,
      outgoingVersion: null,
      outgoingModel: null,
    });
    if (exists) await connection.dropTable(name);
    await seedTable(workload, size, { db, stage, writer: new TableWriter(connection, name, stage) });
    startRebuild(db, FIRST_KEY, stage, { version: version, model: null, outgoingVersion: null, outgoingModel: null });
  }
  db.$client.close();
}

/** The numbers of the ten messages that the vector index puts first for each probe, when asked as search asks it. */
export async function searchVectorIndex(workload: Workload, size: number): Promise<number[][]> {
  const location = join(pathFor(workload, size, 'data'), 'index');
  const reader = new IndexReader(await ReadConnection.create((megabytes) => connectIndex(location, megabytes)));
  const table = tableName(FIRST_KEY, 'vectors', stageVersion('vectors', locate(workload.model).manifest));
  await reader.refresh(table);
  const found: number[][] = [];
  for (const probe of await embedProbes(workload)) {
    const matches = (await reader.matchVector(probe, { table, limit: 100 })).sort((a, b) => b.score - a.score);
    found.push(matches.slice(0, 10).map(({ entryKey }) => entryKey - FIRST_KEY));
  }
  return found;
}

export async function openTables(workload: Workload, corpus: Corpus): Promise<Record<IndexStage, Table>> {
  const connection = await connectIndex(join(pathFor(workload, corpus, 'data'), 'index'), CACHE_MEGABYTES);
  const open = (stage: IndexStage): Promise<Table> =>
    connection.openTable(tableName(FIRST_KEY, stage, stageVersion(stage, locate(workload.model).manifest)));
  return { keywords: await open('keywords'), vectors: await open('vectors') };
}

export interface Passage {
  text: string;
  vector?: Float32Array;
}

/** The passages that the import of the real sessions made, each with its vector if it has one. */
export async function importedPassages(workload: Workload): Promise<Passage[]> {
  const tables = await openTables(workload, 'sessions');
  const db = openDatabase(join(pathFor(workload, 'sessions', 'data'), 'archive.sqlite'));
  const passages = new Map<string, Passage>();
  for (const table of [tables.keywords, tables.vectors]) {
    for (const { place, vector } of await table.query().toArray()) {
      const [key, start, end] = place.toArray();
      const text = liveEntries(db, [key]).map((entry) => entryText(entry).text.slice(start, end));
      passages.set(`${key} ${start}`, { text: text.join(''), vector: vector?.toArray() });
    }
  }
  db.$client.close();
  return [...passages.values()];
}
