import { type ImportStep, sizeOf } from './import-steps.ts';

/** The main thread stores a batch in one go, and answers no query meanwhile. */
const BATCH_BYTES = 48 * 1024;

export interface BatchQueue {
  add(key: string, steps: AsyncIterable<ImportStep>): void;
  /** The job's next steps, or undefined at its end. */
  next(key: string): Promise<ImportStep[] | undefined>;
  end(key: string): Promise<void>;
}

async function* batchesOf(steps: AsyncIterable<ImportStep>): AsyncGenerator<ImportStep[]> {
  let batch: ImportStep[] = [];
  let bytes = 0;
  try {
    for await (const step of steps) {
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

/** A worker's jobs, whose steps the main process fetches a batch at a time, within one `session`. */
export function batchQueue(): BatchQueue {
  const jobs = new Map<string, AsyncGenerator<ImportStep[]>>();
  return {
    add(key, steps): void {
      jobs.set(key, batchesOf(steps));
    },
    async next(key): Promise<ImportStep[] | undefined> {
      const job = jobs.get(key);
      if (!job) throw new Error('This job was not started, or has ended.');
      return (await job.next()).value;
    },
    async end(key): Promise<void> {
      await jobs.get(key)?.return(undefined);
      jobs.delete(key);
    },
  };
}
