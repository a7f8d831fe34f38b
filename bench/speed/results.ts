import type { AtRest } from './at-rest.ts';
import type { Indexing } from './indexing.ts';
import type { Latency } from './latency.ts';
import type { RealSessions } from './real-sessions.ts';
import type { AfterWrites, DuringImport } from './under-writes.ts';

export interface SizeResults extends Partial<AtRest> {
  size: number;
  limit?: Latency;
  sqlite?: Latency;
  orama?: Latency;
  /** The share of exact search's top ten that the vector index also has in its top ten. */
  agreement?: number;
}

export interface SpeedResults {
  machine: string;
  model: string;
  sizes: SizeResults[];
  sessions?: RealSessions;
  writes?: AfterWrites;
  import?: DuringImport;
  indexing?: Indexing;
}

const SYSTEMS = {
  fast: 'Threadkeep fast',
  best: 'Threadkeep best',
  limit: 'Bare model and LanceDB',
  sqlite: 'SQLite FTS5 + sqlite-vec',
  orama: 'Orama hybrid',
};

export function latencies(sizes: SizeResults[]): (Latency & { size: number; system: string })[] {
  return sizes.flatMap((results) =>
    Object.entries(SYSTEMS).flatMap(([key, system]) => {
      const latency = results[key as keyof typeof SYSTEMS];
      return latency ? [{ ...latency, size: results.size, system }] : [];
    }),
  );
}
