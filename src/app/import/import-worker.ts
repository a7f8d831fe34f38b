import { Problem } from '../../support/problem.ts';
import { sendEvent, serveCalls } from '../../support/serve-calls.ts';
import type { TranscriptFile } from '../../transcripts/input/transcript-file.ts';
import { isMemoryNoteName, NotATranscript, readTranscript } from '../../transcripts/read-transcript.ts';
import type { TranscriptEvent } from '../../transcripts/types.ts';
import { maskSecrets } from '../masking/mask-secrets.ts';
import { type ImportStep, sizeOf, toImportSteps } from './import-steps.ts';
import { openTranscripts } from './open-transcripts.ts';

export interface ImportJob {
  path: string;
  name: string;
  timeZone: string;
  notes: boolean;
  maskSecrets: boolean;
}

export interface ImportProgress {
  path: string;
  fraction: number;
}

/** The main thread stores a batch in one go, and answers no query meanwhile. */
const BATCH_BYTES = 128 * 1024;

async function* eventsOf(file: TranscriptFile, job: ImportJob, container?: string): AsyncGenerator<TranscriptEvent> {
  for await (const event of readTranscript(file)) {
    if (event.type === 'note' && !(container ? isMemoryNoteName(file.name) : job.notes)) {
      throw new Problem(422, 'This is Markdown, but neither a transcript nor a memory note.');
    }
    if (event.type === 'session' && container === 'openclaw-store') event.session.source = 'openclaw';
    if (event.type === 'warning' && file.name) event.message = `${file.name}: ${event.message}`;
    yield job.maskSecrets ? await maskSecrets(event) : event;
  }
}

async function* stepsOf(job: ImportJob): AsyncGenerator<ImportStep> {
  let reported = 0;
  const onProgress = (fraction: number): void => {
    if (fraction - reported < 0.002) return;
    reported = fraction;
    sendEvent({ path: job.path, fraction } satisfies ImportProgress);
  };
  let readable = 0;
  for await (const { file, container } of openTranscripts({ ...job, onProgress })) {
    try {
      // Without the upload's name, an entry's name says nothing about which file it is a copy of.
      yield* toImportSteps(eventsOf(file, job, container), job.name && file.name);
      readable++;
    } catch (error) {
      if (!container || !(error instanceof Problem) || error.status !== 422) throw error;
      yield { type: 'warning', message: `${file.name}: ${error.message}` };
    }
  }
  if (readable === 0) throw new NotATranscript('it is an archive with no transcript in it');
}

async function* batchesOf(job: ImportJob): AsyncGenerator<ImportStep[]> {
  let batch: ImportStep[] = [];
  let bytes = 0;
  try {
    for await (const step of stepsOf(job)) {
      batch.push(step);
      bytes += sizeOf(step);
      if (bytes < BATCH_BYTES) continue;
      const full = batch;
      [batch, bytes] = [[], 0];
      yield full;
    }
  } finally {
    if (batch.length > 0) yield batch;
  }
}

const jobs = new Map<string, AsyncGenerator<ImportStep[]>>();

const api = {
  start(job: ImportJob): void {
    jobs.set(job.path, batchesOf(job));
  },
  /** The job's next steps, or undefined at its end. */
  async next(path: string): Promise<ImportStep[] | undefined> {
    const job = jobs.get(path);
    if (!job) throw new Problem(503, 'The import was interrupted. What was read is stored; run it again for the rest.');
    return (await job.next()).value;
  },
  async end(path: string): Promise<void> {
    await jobs.get(path)?.return(undefined);
    jobs.delete(path);
  },
};
export type ImportWorkerApi = typeof api;
serveCalls(api);
