import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '../service.ts';
import { timed } from '../statistics.ts';

export interface Stall {
  /** How long the work took. */
  seconds: number;
  longestWaitMs: number;
  /** The most CPU time that the service's main thread used between two answers. Other programs hardly change it. Linux only. */
  longestCpuMs: number;
}

const PAUSE_MS = 3;

function mainThreadCpuMs({ pid }: Service): number {
  const path = `/proc/${pid}/task/${pid}/schedstat`;
  return existsSync(path) ? Number.parseInt(readFileSync(path, 'utf8'), 10) / 1e6 : Number.NaN;
}

/** Asks for `/health` over and over while the work runs. */
export async function watchHealth(service: Service, work: () => Promise<unknown>): Promise<Stall> {
  const agent = new Agent({ keepAlive: true });
  const ask = async (): Promise<string> => text((await once(get(`${service.url}/health`, { agent }), 'response'))[0]);
  const longest = { longestWaitMs: 0, longestCpuMs: 0 };
  let isRunning = true;
  async function watch(): Promise<void> {
    while (isRunning) {
      const cpuBefore = mainThreadCpuMs(service);
      await sleep(PAUSE_MS);
      longest.longestWaitMs = Math.max(longest.longestWaitMs, (await timed(ask)).ms);
      longest.longestCpuMs = Math.max(longest.longestCpuMs, mainThreadCpuMs(service) - cpuBefore);
    }
  }
  try {
    await ask();
    const [{ ms }] = await Promise.all([timed(work).finally(() => (isRunning = false)), watch()]);
    return { seconds: ms / 1000, ...longest };
  } finally {
    agent.destroy();
  }
}
