import { randomUUID } from 'node:crypto';
import { createWriteStream, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ExportPolicy } from '../../lifecycle/export/records.ts';
import { exclusionTest } from '../../store/exclusions.ts';
import type { Store } from '../../store/store.ts';
import { limits } from '../../support/limits.ts';
import { Problem } from '../../support/problem.ts';
import { WorkerLost } from '../../support/worker-child.ts';
import { repeatIfLost, type WorkerCalls, WorkerProcess } from '../../support/worker-process.ts';
import type { ImportStep } from './import-steps.ts';
import type { ImportProgress, ImportWorkerApi } from './import-worker.ts';
import type { ImportQuery, ImportResult } from './schemas.ts';
import { storeImport } from './store-import.ts';

async function* withinUploadLimit(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limits.uploadBytes) throw new Problem(413, `An upload may hold ${limits.uploadBytes / 2 ** 30} GB.`);
    yield chunk;
  }
}

/** Reads uploads in a background worker, and stores what it sends back. */
export class Importer {
  readonly #store: Store;
  readonly #tables: ExportPolicy[];
  readonly #folder: string;
  readonly #listeners = new Map<string, (fraction: number) => void>();
  readonly #worker = new WorkerProcess<ImportWorkerApi, ImportProgress>({
    script: 'ingest/import/import-worker.js',
    background: true,
    onEvent: ({ path, fraction }) => this.#listeners.get(path)?.(fraction),
  });
  /** Uploads are not masked, so Ctrl-C must not leave one behind. */
  readonly #removeUploads = (): void => rmSync(this.#folder, { recursive: true, force: true });

  constructor(store: Store, tables: ExportPolicy[], uploadsFolder: string) {
    this.#tables = tables;
    this.#store = store;
    this.#folder = uploadsFolder;
    process.once('exit', this.#removeUploads);
  }

  /** Writes an upload to disk, because readers make two passes and a ZIP's directory is at its end. */
  async receive(bytes: AsyncIterable<Uint8Array>): Promise<string> {
    const path = join(this.#folder, randomUUID());
    try {
      await pipeline(withinUploadLimit(bytes), createWriteStream(path, { mode: 0o600 }));
      return path;
    } catch (error) {
      await rm(path, { force: true });
      const hasLeft = (error as NodeJS.ErrnoException).code === 'ECONNRESET';
      throw hasLeft ? new Problem(400, 'The upload broke off. Send it again.') : error;
    }
  }

  /** Imports a received file, and removes it. */
  async run(
    space: string,
    path: string,
    query: ImportQuery,
    onProgress: (fraction: number) => void,
  ): Promise<ImportResult> {
    this.#listeners.set(path, onProgress);
    const read = (): Promise<ImportResult> => this.#worker.session((worker) => this.#read(worker, space, path, query));
    try {
      // A log's newest messages come last, and they are the ones to embed first.
      return await this.#store.index.lanes.vectors.holdDuring(() => repeatIfLost(read));
    } finally {
      this.#listeners.delete(path);
      await rm(path, { force: true });
    }
  }

  async #read(
    worker: WorkerCalls<ImportWorkerApi>,
    space: string,
    path: string,
    query: ImportQuery,
  ): Promise<ImportResult> {
    const { settings } = this.#store;
    const { name, project, notes = true, timeZone = settings.timeZone } = query;
    const modifiedAt = query.modifiedAt ? Date.parse(query.modifiedAt) : undefined;
    let batches = 0;
    const nextBatch = async (): Promise<ImportStep[] | undefined> => {
      const steps = await worker.call('next', path);
      batches++;
      return steps;
    };
    try {
      await worker.call('start', { path, name, timeZone, modifiedAt, notes, maskSecrets: settings.maskSecrets });
      const options = {
        tables: this.#tables,
        project,
        replaceNote: query.replaceNote,
        isExcluded: exclusionTest(settings.exclude),
      };
      const result = await storeImport(this.#store, space, options, nextBatch);
      return query.explain ? result : { ...result, superseded: undefined };
    } catch (error) {
      // An import that has stored something is not repeated, because its counts would leave that out.
      if (!(error instanceof WorkerLost) || batches === 0) throw error;
      throw new Problem(503, `${error.message} What was read is stored; run the import again for the rest.`);
    } finally {
      await worker.call('end', path).catch(() => {});
    }
  }

  close(): Promise<void> {
    process.off('exit', this.#removeUploads);
    return this.#worker.close();
  }
}
