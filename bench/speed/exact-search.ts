import { readFileSync, writeFileSync } from 'node:fs';
import { buildOnce } from './build-once.ts';
import { makeMessages } from './corpus.ts';
import { embedProbes } from './product-internals.ts';
import { dot, vectorMixer } from './vectors.ts';
import { pathFor, type Workload } from './workload.ts';

/** The numbers of the ten messages nearest to each probe, found by comparing it with every vector. */
export async function findExactNeighbours(workload: Workload, size: number): Promise<number[][]> {
  const path = pathFor(workload, size, 'exact.json');
  await buildOnce(path, async (partial) => {
    const { vectorOf } = vectorMixer(workload);
    const searches = (await embedProbes(workload)).map((probe) => ({
      probe,
      top: [] as { number: number; score: number }[],
    }));
    for (const message of makeMessages(workload.passages, size)) {
      const vector = vectorOf(message);
      for (const search of searches) {
        const score = dot(search.probe, vector);
        if (score <= (search.top[9]?.score ?? -Infinity)) continue;
        search.top = [...search.top, { number: message.number, score }].sort((a, b) => b.score - a.score).slice(0, 10);
      }
    }
    writeFileSync(partial, JSON.stringify(searches.map(({ top }) => top.map(({ number }) => number))));
  });
  return JSON.parse(readFileSync(path, 'utf8'));
}
