import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from '../scratch-folder.ts';
import { withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { makeMessages, makeSessions, plainMessage, SPACE } from './corpus.ts';
import { type Latency, type Search, searchOverHttp, summarise, timeOne, timeQueries, warmAndTime } from './latency.ts';
import { pathFor, type Workload } from './workload.ts';

export interface AfterWrites {
  size: number;
  idle: Latency;
  after: Latency;
}

export interface DuringImport {
  size: number;
  messages: number;
  idle: Latency;
  reading: Latency;
  readingSeconds: number;
  embedding: Latency;
  /** How many passages were embedded while `embedding` was measured. */
  embedded: number;
}

export const SINGLE_WRITES = 300;
/** Few, so that they show the state just after the writes and not the tidied one. */
const QUERIES_AFTER_WRITES = 50;
const MAX_IMPORTED = 50_000;
const PHASE_MS = { idle: 6000, embedding: 20_000 };
/** Without a pause, queries would starve the import, and the quick ones would outnumber those that it holds up. */
const PAUSE_MS = 25;
const SEEDS = { writes: 2, import: 3 };

/** Serves a copy of the data folder, warmed up, so that the original stays as it was seeded. */
function onCopy<Result>(
  workload: Workload,
  size: number,
  measure: (api: SpaceApi, search: Search, idle: Latency) => Promise<Result>,
): Promise<Result> {
  const { model, queries } = workload;
  const data = scratchFolder();
  cpSync(pathFor(workload, size, 'data'), data, { recursive: true });
  return withService({ data, model }, async ({ url }) => {
    const search = searchOverHttp(url, 'fast');
    return measure(new SpaceApi(url, SPACE), search, await warmAndTime(search, queries.warmUp, queries.idle));
  });
}

export function measureAfterWrites(workload: Workload, size: number): Promise<AfterWrites> {
  return onCopy(workload, size, async (api, search, idle) => {
    // Each is searchable before the next is sent. Otherwise they would reach the index as a few batches.
    for (const message of makeMessages(workload.passages, SINGLE_WRITES, SEEDS.writes)) {
      await api.send('POST', '/sessions/live/messages?wait=true', { messages: [plainMessage(message)] });
    }
    return { size, idle, after: await timeQueries(search, workload.queries.second.slice(0, QUERIES_AFTER_WRITES)) };
  });
}

async function timeUntil(search: Search, queries: string[], end: Promise<unknown>): Promise<Latency> {
  let hasEnded = false;
  const times: number[] = [];
  const ask = async (): Promise<void> => {
    while (!hasEnded) {
      times.push(await timeOne(search, queries[times.length % queries.length] as string));
      await sleep(PAUSE_MS);
    }
  };
  await Promise.all([ask(), end.finally(() => (hasEnded = true))]);
  return summarise(times);
}

export function measureDuringImport(workload: Workload, size: number): Promise<DuringImport> {
  const { passages, queries } = workload;
  const messages = Math.min(size, MAX_IMPORTED);
  const lines = [...makeSessions(passages, messages, SEEDS.import)].flatMap((session) =>
    session.messages.map((message) => JSON.stringify({ session_id: session.id, ...plainMessage(message) })),
  );
  const transcript = Buffer.from(lines.join('\n'));
  return onCopy(workload, size, async (api, search) => {
    const idle = await timeUntil(search, queries.second, sleep(PHASE_MS.idle));
    const start = performance.now();
    const reading = await timeUntil(search, queries.busy, api.send('POST', '/imports?name=bulk.jsonl', transcript));
    const readingSeconds = (performance.now() - start) / 1000;
    const before = await api.status();
    if (before.messages !== size + messages) throw new Error(`The import added ${before.messages - size} messages.`);
    const embedding = await timeUntil(search, queries.busy.toReversed(), sleep(PHASE_MS.embedding));
    const embedded = (await api.status()).passages.vectors - before.passages.vectors;
    return { size, messages, idle, reading, readingSeconds, embedding, embedded };
  });
}
