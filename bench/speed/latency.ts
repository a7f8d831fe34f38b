import type { Mode } from '../accuracy/ask.ts';
import { SpaceApi } from '../space-api.ts';
import { quantile, timed } from '../statistics.ts';
import { NOW, SPACE } from './corpus.ts';

/** Gives what it found. */
export type Search = (query: string) => Promise<unknown[]>;

export interface Latency {
  queries: number;
  median: number;
  p95: number;
  max: number;
}

/** A slow search stops early, once it has answered so many queries and used so much time. */
const WARM_UP = { queries: 2, ms: 5000 };
const MEASURED = { queries: 15, ms: 8000 };

export function summarise(times: number[]): Latency {
  return { queries: times.length, median: quantile(times, 0.5), p95: quantile(times, 0.95), max: quantile(times, 1) };
}

export async function timeOne(search: Search, query: string): Promise<number> {
  const { result, ms } = await timed(() => search(query));
  if (result.length === 0) throw new Error(`Nothing was found for "${query}", so its time means nothing.`);
  return ms;
}

export async function timeQueries(search: Search, queries: string[], enough = MEASURED): Promise<Latency> {
  const deadline = performance.now() + enough.ms;
  const times: number[] = [];
  for (const query of queries) {
    if (times.length >= enough.queries && performance.now() > deadline) break;
    times.push(await timeOne(search, query));
  }
  return summarise(times);
}

export async function warmAndTime(search: Search, warmUp: string[], queries: string[]): Promise<Latency> {
  // The first query may wait for a model to load, which is no warming up.
  await timeQueries(search, warmUp.slice(0, 1));
  await timeQueries(search, warmUp.slice(1), WARM_UP);
  return timeQueries(search, queries);
}

export function searchOverHttp(url: string, mode: Mode, space = SPACE): Search {
  const api = new SpaceApi(url, space);
  return async (query) => (await api.recall({ query, mode, now: NOW })).hits.map(({ text }) => text);
}
