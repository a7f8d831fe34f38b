import { existsSync, readFileSync } from 'node:fs';
import { printTable } from '../print.ts';
import { processTree } from '../resident-memory.ts';
import type { Service } from '../service.ts';
import { quantile } from '../statistics.ts';

/** In MB. Only Linux tells mapped files apart, so elsewhere they count as anonymous. */
interface ProcessMemory {
  name: string;
  anonymous: number;
  mapped: number;
}

export interface MemorySample {
  seconds: number;
  /** The JavaScript heap that the service uses. It is part of that process's anonymous memory. */
  heap: number;
  processes: ProcessMemory[];
}

export interface MemoryVerdict {
  /** Of anonymous memory, as a share, from the fifth sixth of the run to the last. */
  growth: number;
  megabytesPerHour: number;
  hasLevelledOff: boolean;
}

const MOST_GROWTH = 0.02;
const SHOWN_SAMPLES = 20;

function mappedMegabytes(pid: number): number {
  const path = `/proc/${pid}/status`;
  try {
    return existsSync(path) ? Number(/^RssFile:\s+(\d+)/m.exec(readFileSync(path, 'utf8'))?.[1] ?? 0) / 1024 : 0;
  } catch {
    // An idle worker has just ended.
    return 0;
  }
}

export async function sampleMemory(service: Service, seconds: number): Promise<MemorySample> {
  const processes = processTree(service).map(({ pid, command, megabytes }) => {
    const mapped = mappedMegabytes(pid);
    return { name: /([\w-]+-worker)\.js/.exec(command)?.[1] ?? 'service', anonymous: megabytes - mapped, mapped };
  });
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  return { seconds, heap: Number(/^nodejs_heap_size_used_bytes (\d+)/m.exec(metrics)?.[1]) / 2 ** 20, processes };
}

function total({ processes }: MemorySample, kind: 'anonymous' | 'mapped', name?: string): number {
  return processes.reduce((sum, each) => sum + (name === undefined || each.name === name ? each[kind] : 0), 0);
}

/** Mapped files are left out, since the system takes them back when it needs the room. Medians even out garbage collection. */
export function judgeMemory(samples: MemorySample[]): MemoryVerdict {
  const length = Math.ceil(samples.length / 6);
  const median = (stretch: MemorySample[]): number =>
    quantile(
      stretch.map((sample) => total(sample, 'anonymous')),
      0.5,
    );
  const [before, last] = [median(samples.slice(-2 * length, -length)), median(samples.slice(-length))];
  const hours = (samples.at(-1)?.seconds ?? 0) / 6 / 3600;
  const growth = last / before - 1;
  return { growth, megabytesPerHour: (last - before) / hours, hasLevelledOff: growth <= MOST_GROWTH };
}

export function printMemory(
  samples: MemorySample[],
  { growth, megabytesPerHour, hasLevelledOff }: MemoryVerdict,
): void {
  const names = [...new Set(samples.flatMap(({ processes }) => processes.map(({ name }) => name)))];
  const every = Math.ceil(samples.length / SHOWN_SAMPLES);
  const split = (sample: MemorySample, name?: string): string =>
    `${total(sample, 'anonymous', name).toFixed(0)} + ${total(sample, 'mapped', name).toFixed(0)}`;
  printTable(
    'Resident memory (MB): anonymous + mapped files',
    ['After (s)', 'All', "The service's heap", ...names],
    samples
      .filter((_, index) => (samples.length - 1 - index) % every === 0)
      .map((sample) => [
        sample.seconds,
        split(sample),
        sample.heap.toFixed(0),
        ...names.map((name) => split(sample, name)),
      ]),
  );
  const change = `${(growth * 100).toFixed(1)}% over the last sixth of the run, or ${megabytesPerHour.toFixed(0)} MB an hour`;
  console.log(`Anonymous memory has ${hasLevelledOff ? '' : 'not '}levelled off. It changed by ${change}.\n`);
}
