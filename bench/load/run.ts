import { printProgress, printTable } from '../print.ts';
import { withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { quantile, timed } from '../statistics.ts';
import { checkWrites, type Losses } from './check-writes.ts';
import { type Kind, kinds, LoadClient } from './client.ts';
import { judgeMemory, type MemorySample, type MemoryVerdict, printMemory, sampleMemory } from './memory.ts';

interface LoadOptions {
  model?: string;
  minutes: number;
  clients: number;
  pause: number;
}

interface LoadResults extends Losses {
  acknowledged: number;
  errors: string[];
  /** From the last request until all was indexed. */
  catchUpSeconds: number;
  latencies: { kind: Kind; requests: number; median: number; p95: number; p99: number; longest: number }[];
  memory: MemorySample[];
  memoryVerdict: MemoryVerdict;
}

const SPACES = 4;
const SAMPLES = 120;

function report({ acknowledged, errors, missing, unfindable, catchUpSeconds, latencies }: LoadResults): void {
  printTable(
    'Outcome',
    ['Errors', 'Acknowledged writes', 'Missing', 'Unfindable', 'Indexing caught up after (s)'],
    [[errors.length, acknowledged, missing, unfindable, catchUpSeconds.toFixed(1)]],
  );
  const firstErrors = [...new Set(errors)].slice(0, 10).map((error) => [error]);
  printTable('First errors', ['Error'], firstErrors);
  printTable(
    'Latency (ms)',
    ['Request', 'Count', 'Median', '95%', '99%', 'Longest'],
    latencies.map(({ kind, requests, ...ms }) => [kind, requests, ...Object.values(ms).map((each) => each.toFixed(1))]),
  );
}

/** Ends with exit code 1 after any error or loss. */
export function runLoad({ model, minutes, clients: count, pause }: LoadOptions): Promise<LoadResults> {
  return withService({ model }, async (service) => {
    const apiOf = (number: number): SpaceApi => new SpaceApi(service.url, `load-${number % SPACES}`);
    const clients = Array.from({ length: count }, (_, number) => new LoadClient(apiOf(number), number));
    const memory: LoadResults['memory'] = [];
    const start = performance.now();
    const sample = async (): Promise<void> => {
      const seconds = Math.round((performance.now() - start) / 1000);
      // A service that does not answer shows in the clients' errors.
      await sampleMemory(service, seconds).then(
        (taken) => memory.push(taken),
        () => {},
      );
    };
    printProgress(`${count} clients run for ${minutes} min`);
    const sampler = setInterval(sample, (minutes * 60_000) / SAMPLES);
    await Promise.all(clients.map((client) => client.runUntil(start + minutes * 60_000, pause)));
    clearInterval(sampler);
    const memoryVerdict = judgeMemory(memory);
    printMemory(memory, memoryVerdict);

    printProgress('Waiting for the index, then checking every write');
    const caughtUp = await timed(() =>
      Promise.all(clients.map(({ api }) => api.send('POST', '/index/resume?wait=true'))),
    );
    const losses = await Promise.all(clients.map(checkWrites));
    const results: LoadResults = {
      acknowledged: clients.reduce((sum, { written }) => sum + written.length, 0),
      errors: clients.flatMap(({ errors }) => errors),
      missing: losses.reduce((sum, { missing }) => sum + missing, 0),
      unfindable: losses.reduce((sum, { unfindable }) => sum + unfindable, 0),
      catchUpSeconds: caughtUp.ms / 1000,
      latencies: kinds.map((kind) => {
        const all = clients.flatMap(({ times }) => times[kind]);
        const at = (share: number): number => quantile(all, share);
        return { kind, requests: all.length, median: at(0.5), p95: at(0.95), p99: at(0.99), longest: at(1) };
      }),
      memory,
      memoryVerdict,
    };
    report(results);
    if (results.errors.length + results.missing + results.unfindable > 0) process.exitCode = 1;
    return results;
  });
}
