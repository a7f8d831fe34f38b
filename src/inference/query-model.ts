import { WorkerProcess } from '../support/worker-process.ts';
import type { EntailmentPair } from './entailer.ts';
import type { Manifest } from './manifest.ts';
import type { DownloadProgress, ModelLocation } from './model-files.ts';
import type { QueryWorkerApi } from './query-worker.ts';

/** After a failure, queries go without the model for this long rather than each waiting for it to fail again. */
const RETRY_AFTER_MS = 10_000;

/** A model that queries wait for. It has a process of its own, so no other work holds it up. */
export class QueryModel<Kind extends Manifest> {
  readonly manifest: Kind;
  readonly #worker: WorkerProcess<QueryWorkerApi, DownloadProgress>;
  #failure?: { error: unknown; until: number };

  constructor(location: ModelLocation<Kind>, onDownload: (progress: DownloadProgress) => void) {
    this.manifest = location.manifest;
    this.#worker = new WorkerProcess({
      script: 'inference/query-worker.js',
      setup: location,
      // An audit is long and its model is large, so it gives way to recall and returns its memory.
      background: location.manifest.task === 'entailment',
      onEvent: onDownload,
    });
  }

  embed(texts: string[], as: 'query' | 'passage'): Promise<Float32Array> {
    return this.#attempt(() => this.#worker.call('embed', texts, as));
  }

  rerank(query: string, passages: string[]): Promise<Float32Array> {
    return this.#attempt(() => this.#worker.call('rerank', query, passages));
  }

  entail(pairs: EntailmentPair[]): Promise<Float32Array> {
    return this.#attempt(() => this.#worker.call('entail', pairs));
  }

  close(): Promise<void> {
    return this.#worker.close();
  }

  async #attempt(call: () => Promise<Float32Array>): Promise<Float32Array> {
    if (this.#failure && Date.now() < this.#failure.until) throw this.#failure.error;
    try {
      // The second try is for a worker that crashed: it gets a new one.
      return await call().catch(call);
    } catch (error) {
      this.#failure = { error, until: Date.now() + RETRY_AFTER_MS };
      throw error;
    }
  }
}
