import Sqlite from 'better-sqlite3';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import { composeBrief } from '../features/briefs/compose-brief.ts';
import { outlineOf } from '../features/dashboard/outline.ts';
import { tokenHistoryOf } from '../features/dashboard/token-history.ts';
import { answerHistoryTool, archivedWorkState } from '../features/live-context/archived-history.ts';
import { summariseWith } from '../features/live-context/summary-job.ts';
import { costOfCalls } from '../features/models/models.ts';
import { rulesOfSessions } from '../features/rules/known-rules.ts';
import type { Callback, Job, JobWorkerApi, Outcome } from '../store/jobs.ts';
import { sendEvent, serveCalls } from '../support/serve-calls.ts';

const jobs = [
  answerHistoryTool,
  archivedWorkState,
  composeBrief,
  costOfCalls,
  outlineOf,
  rulesOfSessions,
  summariseWith,
  tokenHistoryOf,
] as Job<unknown[], unknown>[];

const archivePath: string = JSON.parse(String(process.argv[2]));
const unanswered = new Map<number, (outcome: Outcome) => void>();
let nextId = 0;

async function callService(callback: Omit<Callback, 'id'>): Promise<unknown> {
  const id = nextId++;
  const waiting = setInterval(() => sendEvent('waiting'), 30_000);
  const outcome = await new Promise<Outcome>((resolve) => {
    unanswered.set(id, resolve);
    sendEvent({ ...callback, id });
  });
  clearInterval(waiting);
  unanswered.delete(id);
  if ('error' in outcome) throw new Error(outcome.error);
  return outcome.result;
}

const api: JobWorkerApi = {
  async run({ id: jobId, name, args, callbacks }) {
    const job = jobs.find((each) => each.name === name);
    if (!job) throw new Error(`The job ${name} is not listed.`);
    for (const place of callbacks) args[place] = (...given: unknown[]) => callService({ jobId, place, args: given });
    // No transaction spans a job, since a long one would keep erased text in the write-ahead log.
    const client = new Sqlite(archivePath, { readonly: true });
    try {
      return await job(drizzle({ client }), ...args);
    } finally {
      client.close();
    }
  },
  answer: (id, outcome) => unanswered.get(id)?.(outcome),
};

serveCalls(api);
