import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { printProgress } from '../print.ts';
import { scratchFolder } from '../scratch-folder.ts';
import { mean } from '../statistics.ts';
import { measureAtRest } from './at-rest.ts';
import { inChild } from './in-child.ts';
import { measureIndexing } from './indexing.ts';
import { plotSpeed } from './plot.ts';
import { measureRealSessions } from './real-sessions.ts';
import { printSpeed } from './report.ts';
import type { SizeResults, SpeedResults } from './results.ts';
import type { Step } from './steps.ts';
import { measureAfterWrites, measureDuringImport } from './under-writes.ts';
import { loadWorkload, type Workload } from './workload.ts';

interface SpeedOptions {
  data: string;
  sizes: number[];
  only: Step[];
  oramaUpTo: number;
  writesUpTo: number;
  model?: string;
  sessions?: string;
  keep?: string;
  plot?: string;
}

/** Nothing is timed here, so the two sides are built at once. */
async function prepare(workload: Workload, sizes: number[], only: Step[]): Promise<void> {
  printProgress(`Embedding ${workload.passages.length} real passages into ${workload.folder}`);
  await inChild('embedPool', workload);
  printProgress('Building the data folders and the peer');
  const seedAll = async (): Promise<void> => {
    for (const size of sizes) await inChild('seed', workload, size);
  };
  const buildOthers = async (): Promise<void> => {
    for (const size of sizes) {
      if (only.includes('sqlite')) await inChild('buildSqlite', workload, size);
      if (only.includes('exact')) await inChild('findExactNeighbours', workload, size);
    }
  };
  await Promise.all([seedAll(), buildOthers()]);
}

async function measureAgreement(workload: Workload, size: number): Promise<number> {
  const exact = await inChild('findExactNeighbours', workload, size);
  const found = await inChild('searchVectorIndex', workload, size);
  return mean(exact.flatMap((top, probe) => top.map((number) => Number(found[probe]?.includes(number)))));
}

export async function runSpeed(options: SpeedOptions): Promise<SpeedResults> {
  const only = options.only.includes('best') ? [...options.only, 'fast' as const] : options.only;
  const sizes = options.sizes.toSorted((a, b) => a - b);
  const workload = loadWorkload(options.data, options.keep ?? scratchFolder(), options.model);
  const step = async <Result>(name: Step, measure: () => Promise<Result>): Promise<Result | undefined> => {
    if (!only.includes(name)) return undefined;
    const result = await measure();
    printProgress(
      `${name}: ${JSON.stringify(result, (_, value) => (typeof value === 'number' ? +value.toFixed(3) : value))}`,
    );
    return result;
  };

  if (only.some((name) => name !== 'indexing')) await prepare(workload, sizes, only);
  const bySize: SizeResults[] = [];
  for (const size of sizes) {
    printProgress(`Measuring at ${size} passages`);
    bySize.push({
      size,
      ...(await step('fast', () => measureAtRest(workload, size, only.includes('best')))),
      agreement: await step('exact', () => measureAgreement(workload, size)),
      limit: await step('limit', () => inChild('timeLimit', workload, size)),
      sqlite: await step('sqlite', () => inChild('timeSqlite', workload, size)),
      orama: size <= options.oramaUpTo ? await step('orama', () => inChild('timeOrama', workload, size)) : undefined,
    });
  }
  const writeSize = sizes.findLast((size) => size <= options.writesUpTo) ?? Number(sizes[0]);
  const results: SpeedResults = {
    machine: `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`,
    model: workload.model,
    sizes: bySize,
    sessions: options.sessions ? await measureRealSessions(workload, options.sessions) : undefined,
    writes: await step('writes', () => measureAfterWrites(workload, writeSize)),
    import: await step('import', () => measureDuringImport(workload, writeSize)),
    indexing: await step('indexing', () => measureIndexing(workload)),
  };
  printSpeed(results);
  if (options.plot) writeFileSync(options.plot, plotSpeed(results));
  return results;
}
