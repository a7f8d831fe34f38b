import Sqlite from 'better-sqlite3';
import { load } from 'sqlite-vec';
import { buildOnce } from '../build-once.ts';
import { makeMessages } from '../corpus.ts';
import { type Latency, warmAndTime } from '../latency.ts';
import { importedPassages, loadEmbed, type Passage } from '../product-internals.ts';
import { vectorMixer } from '../vectors.ts';
import { type Corpus, pathFor, type Workload } from '../workload.ts';
import { keywordsOf } from './keywords.ts';

const CANDIDATES = 50;
const RRF_K = 60;

function open(path: string): Sqlite.Database {
  const db = new Sqlite(path);
  load(db);
  // The peer may keep as much in memory as SQLite allows.
  db.exec('pragma mmap_size = 8000000000; pragma cache_size = -512000');
  return db;
}

function* generatedPassages(workload: Workload, size: number): Generator<Passage> {
  const { vectorOf } = vectorMixer(workload);
  for (const message of makeMessages(workload.passages, size))
    yield { text: message.content, vector: vectorOf(message) };
}

export function buildSqlite(workload: Workload, corpus: Corpus): Promise<void> {
  return buildOnce(pathFor(workload, corpus, 'peer.sqlite'), async (partial) => {
    const { dimensions } = vectorMixer(workload);
    const passages = corpus === 'sessions' ? await importedPassages(workload) : generatedPassages(workload, corpus);
    const db = open(partial);
    // For unit vectors the default distance, L2, ranks as cosine does, and is quicker.
    db.exec(`pragma journal_mode = MEMORY; pragma synchronous = OFF;
      create virtual table texts using fts5(text, tokenize = 'porter unicode61');
      create virtual table vectors using vec0(vector float[${dimensions}])`);
    const addText = db.prepare('insert into texts (rowid, text) values (?, ?)');
    const addVector = db.prepare('insert into vectors (rowid, vector) values (?, ?)');
    db.transaction(() => {
      let row = 0n;
      for (const { text, vector } of passages) {
        addText.run(++row, text);
        if (vector) addVector.run(row, vector);
      }
    })();
    db.exec("insert into texts (texts) values ('optimize')").close();
  });
}

function fuse(rankings: number[][]): number[] {
  const scores = new Map<number, number>();
  for (const ranking of rankings) {
    for (const [rank, row] of ranking.entries()) scores.set(row, (scores.get(row) ?? 0) + 1 / (RRF_K + rank + 1));
  }
  return [...scores].sort((a, b) => b[1] - a[1]).map(([row]) => row);
}

export async function timeSqlite(workload: Workload, corpus: Corpus): Promise<Latency> {
  const embed = await loadEmbed(workload.model, 1);
  const db = open(pathFor(workload, corpus, 'peer.sqlite'));
  const select = <Value>(sql: string): Sqlite.Statement<unknown[], Value> => db.prepare<unknown[], Value>(sql).pluck();
  const byWords = select<number>(
    `select rowid from texts where texts match ? order by bm25(texts) limit ${CANDIDATES}`,
  );
  const byVector = select<number>(
    `select rowid from vectors where vector match ? and k = ${CANDIDATES} order by distance`,
  );
  const textOf = select<string>('select text from texts where rowid = ?');
  const search = async (query: string): Promise<string[]> => {
    const words = keywordsOf(query).map((word) => `"${word}"`);
    const rankings = [byWords.all(words.join(' OR ') || '""'), byVector.all(await embed([query], 'query'))];
    return fuse(rankings)
      .slice(0, 10)
      .flatMap((row) => textOf.all(row));
  };
  return warmAndTime(search, workload.queries.warmUp, workload.queries.idle);
}
