import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { messageOf } from '../../dist/support/problem.js';
import { seeded, sentences } from '../load/prose.ts';
import { printProgress, printTable } from '../print.ts';
import { type Service, withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { quantile, timed } from '../statistics.ts';
import { conversation } from './conversation.ts';
import { type Request, type Stage, scenarios } from './scenarios.ts';
import { type Stall, watchHealth } from './watch-health.ts';

interface StallResults {
  recallMs: number;
  rows: ({ name: string } & (Stall | { error: string }))[];
}

/** The longest wait that passes, in idle recalls. */
const MOST_RECALLS = 10;
const RECALLS = { messages: 200, unmeasured: 20, measured: 60 };

async function idleRecallMs({ url }: Service): Promise<number> {
  const api = new SpaceApi(url, 'idle');
  await api.send('PUT', '/sessions/short?wait=true', { messages: conversation(RECALLS.messages) });
  const random = seeded(7);
  const times: number[] = [];
  while (times.length < RECALLS.unmeasured + RECALLS.measured)
    times.push((await timed(() => api.recall({ query: sentences(random, 1) }))).ms);
  return quantile(times.slice(RECALLS.unmeasured), 0.5);
}

/** Encoding a long body or parsing a long reply would stall this process, and count as a wait. */
function requestTo(url: string, method: string, body?: object): Request {
  const isFile = body instanceof Uint8Array;
  const bytes = isFile ? body : body && Buffer.from(JSON.stringify(body));
  const type = isFile ? 'application/octet-stream' : 'application/json';
  const headers = { 'content-type': type, accept: 'application/json, text/event-stream' };
  return async () => {
    const [response] = (await once(httpRequest(url, { method, headers }).end(bytes), 'response')) as [IncomingMessage];
    if (Number(response.statusCode) >= 300) throw new Error(`${response.statusCode}: ${await text(response)}`);
    await finished(response.resume());
  };
}

function report({ recallMs, rows }: StallResults): void {
  printTable(
    `The longest wait for /health. An idle recall's median is ${recallMs.toFixed(1)} ms`,
    ['During', 'Took (s)', 'Longest wait (ms)', 'In recalls', 'Longest computation (ms)'],
    rows.map((row) => {
      if ('error' in row) return [row.name, '', '', `failed: ${row.error}`, ''];
      const { name, seconds, longestWaitMs: wait, longestCpuMs: cpu } = row;
      return [name, seconds.toFixed(1), wait.toFixed(0), `${(wait / recallMs).toFixed(1)}×`, cpu.toFixed(0)];
    }),
  );
}

/** Ends with exit code 1 if a request fails or a wait is too long. */
export async function runStalls({ model, only }: { model?: string; only: string[] }): Promise<StallResults> {
  const recallMs = await withService({ model }, idleRecallMs);
  const rows: StallResults['rows'] = [];
  for (const [name, { heapMegabytes, run }] of Object.entries(scenarios)) {
    if (!only.includes(name)) continue;
    printProgress(name);
    // A write that is refused for back-pressure would stall nothing.
    const env: Record<string, string> = { THREADKEEP_MAX_BACKLOG: '10000000' };
    if (heapMegabytes) env.NODE_OPTIONS = `--max-old-space-size=${heapMegabytes}`;
    await withService({ model, env }, (service) => {
      const { url } = service;
      const stage: Stage = {
        url,
        request: (method, path, body, space = 'stalls') =>
          requestTo(url + (path.startsWith('/v1/') ? path : `/v1/spaces/${space}${path}`), method, body),
        async measure(name, work) {
          rows.push({ name, ...(await watchHealth(service, work).catch((error) => ({ error: messageOf(error) }))) });
        },
      };
      return run(stage);
    });
  }
  report({ recallMs, rows });
  if (rows.some((row) => 'error' in row || row.longestWaitMs > MOST_RECALLS * recallMs)) process.exitCode = 1;
  return { recallMs, rows };
}
