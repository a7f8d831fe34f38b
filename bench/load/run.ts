import { printProgress, printTable } from '../print.ts';
import { residentMegabytes } from '../resident-memory.ts';
import { withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { quantile, timed } from '../statistics.ts';
import { checkWrites, type Losses } from './check-writes.ts';
import { type Kind, kinds, LoadClient } from './client.ts';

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
  memory: { seconds: number; megabytes: number }[];
}

const SPACES = 4;
const SAMPLES = 20;

function report({ acknowledged, errors, missing, unfindable, catchUpSeconds, latencies, memory }: LoadResults): void {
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
  const samples = memory.map(({ seconds, megabytes }) => [seconds, megabytes]);
  printTable('Resident memory of the service and its workers', ['After (s)', 'MB'], samples);
}

/** Ends with exit code 1 after any error or loss. */
export function runLoad({ model, minutes, clients: count, pause }: LoadOptions): Promise<LoadResults> {
  return withService({ model }, async (service) => {
    const apiOf = (number: number): SpaceApi => new SpaceApi(service.url, `load-${number % SPACES}`);
    const clients = Array.from({ length: count }, (_, number) => new LoadClient(apiOf(number), number));
    const memory: LoadResults['memory'] = [];
    const start = performance.now();
    const sample = (): void => {
      const seconds = Math.round((performance.now() - start) / 1000);
      memory.push({ seconds, megabytes: Math.round(residentMegabytes(service)) });
    };
    printProgress(`${count} clients run for ${minutes} min`);
    const sampler = setInterval(sample, (minutes * 60_000) / SAMPLES);
    await Promise.all(clients.map((client) => client.runUntil(start + minutes * 60_000, pause)));
    clearInterval(sampler);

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
    };
    report(results);
    if (results.errors.length + results.missing + results.unfindable > 0) process.exitCode = 1;
    return results;
  });
}
