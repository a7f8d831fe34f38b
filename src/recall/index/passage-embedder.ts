import type { ManifestFor } from '../../inference/manifest.ts';
import type { DownloadProgress, ModelLocation } from '../../inference/model-files.ts';
import { WorkerProcess } from '../../support/worker-process.ts';
import type { EmbedWorkerApi } from './embed-worker.ts';

/** A model that fails to load is tried this often, however many spaces wait for it. */
const RELOAD_AFTER_MS = 3000;

/** Embeds passages in a process of its own, so that a slow or missing model holds up no work on a table. */
export class PassageEmbedder {
  readonly #worker: WorkerProcess<EmbedWorkerApi, DownloadProgress>;
  #failure?: { error: unknown; until: number };

  constructor(model: ModelLocation<ManifestFor<'embedding'>>, onDownload: (progress: DownloadProgress) => void) {
    this.#worker = new WorkerProcess({
      script: 'recall/index/embed-worker.js',
      setup: model,
      name: 'passage embedding',
      background: true,
      repeatsCalls: true,
      onEvent: onDownload,
    });
  }

  /** No texts need no model. */
  async embed(texts: string[]): Promise<Float32Array> {
    if (texts.length === 0) return new Float32Array();
    await this.#load();
    return this.#worker.call('embed', texts);
  }

  close(): Promise<void> {
    return this.#worker.close();
  }

  async #load(): Promise<void> {
    if (this.#failure && Date.now() < this.#failure.until) throw this.#failure.error;
    try {
      await this.#worker.call('load');
    } catch (error) {
      this.#failure = { error, until: Date.now() + RELOAD_AFTER_MS };
      throw error;
    }
  }
}
