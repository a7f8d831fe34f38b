import { WorkerProcess } from '../support/worker-process.ts';
import type { DownloadProgress, ModelLocation } from './load-model.ts';
import type { QueryWorkerApi } from './query-worker.ts';

/** After a failure, queries go without the model for this long rather than each waiting for it to fail again. */
const RETRY_AFTER_MS = 10_000;

/** The models that a query waits for. They have a process of their own, so indexing never holds them up. */
export class QueryModels {
  readonly #worker: WorkerProcess<QueryWorkerApi, DownloadProgress>;
  #failure?: { error: unknown; until: number };

  constructor(location: ModelLocation, onDownload: (progress: DownloadProgress) => void) {
    this.#worker = new WorkerProcess({ script: 'inference/query-worker.js', setup: location, onEvent: onDownload });
  }

  async embed(queries: string[]): Promise<Float32Array> {
    if (this.#failure && Date.now() < this.#failure.until) throw this.#failure.error;
    try {
      // The second try is for a worker that crashed: it gets a new one.
      return await this.#worker.call('embed', queries).catch(() => this.#worker.call('embed', queries));
    } catch (error) {
      this.#failure = { error, until: Date.now() + RETRY_AFTER_MS };
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#worker.close();
  }
}
