import { messageOf, Problem } from '../support/problem.ts';
import { onTicks } from '../support/watchdog.ts';
import { WorkerProcess } from '../support/worker-process.ts';
import type { EntailmentPair } from './entailer.ts';
import type { Manifest } from './manifest.ts';
import type { DownloadProgress, ModelLocation } from './model-files.ts';
import type { QueryWorkerApi } from './query-worker.ts';

export interface DownloadHooks {
  onDownload: (progress: DownloadProgress) => void;
  /** For a command, which shows the download, and would end it by answering without the model. */
  waitForDownloads?: boolean;
}

/** After a failure, queries go without the model for this long rather than each waiting for it to fail again. */
const RETRY_AFTER_MS = 10_000;
/** Loading takes a second or two, and many times that on a busy machine. */
const MAX_LOAD_WAIT_MS = 30_000;

/** A model that queries wait for. It has a process of its own, so no other work holds it up. */
export class QueryModel<Kind extends Manifest> {
  readonly manifest: Kind;
  readonly #worker: WorkerProcess<QueryWorkerApi, DownloadProgress>;
  readonly #waitsForDownloads: boolean;
  #failure?: { error: unknown; until: number };
  /** Set from the start of a download until the model is loaded, or has failed to. */
  #download?: DownloadProgress;
  /** Why a query last went without the model, until the model answers again. */
  #lateness?: string;

  constructor(location: ModelLocation<Kind>, { onDownload, waitForDownloads = false }: DownloadHooks) {
    this.manifest = location.manifest;
    this.#waitsForDownloads = waitForDownloads;
    this.#worker = new WorkerProcess({
      script: 'inference/query-worker.js',
      name: location.manifest.task,
      setup: location,
      // An audit is long and its model is large, so it gives way to recall and returns its memory.
      background: location.manifest.task === 'entailment',
      repeatsCalls: true,
      onEvent: (progress) => {
        this.#download = progress;
        onDownload(progress);
      },
    });
  }

  /** Why queries go without the model, while they do. */
  get trouble(): string | undefined {
    return this.#downloadNote() ?? (this.#failure ? messageOf(this.#failure.error) : this.#lateness);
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

  /**
   * For a caller that can do without the model. Throws when the model is being downloaded, when its worker is stuck,
   * or when it is loaded and takes over `maxWaitMs`. The call itself goes on, so the model is ready the sooner.
   */
  promptly(call: (model: this) => Promise<Float32Array>, maxWaitMs: number): Promise<Float32Array> {
    let timer: NodeJS.Timeout;
    let loadingMs = 0;
    let downloadingMs = 0;
    const holdUp = (waitedMs: number): string | undefined => {
      const running = this.#worker.running;
      if (this.#download) downloadingMs = waitedMs;
      if (!running?.hasAnswered) loadingMs = waitedMs;
      if (this.#download && !this.#waitsForDownloads) return this.#downloadNote();
      if (running?.trouble && !this.#download) return running.trouble;
      if (loadingMs - downloadingMs < MAX_LOAD_WAIT_MS && waitedMs - loadingMs < maxWaitMs) return undefined;
      this.#lateness = `The model ${this.manifest.name} did not answer in time.`;
      return this.#lateness;
    };
    return new Promise<Float32Array>((resolve, reject) => {
      const check = (waitedMs: number): void => {
        const cause = holdUp(waitedMs);
        if (cause) reject(new Problem(503, cause));
      };
      timer = onTicks(check);
      check(0);
      call(this).then(resolve, reject);
    }).finally(() => clearInterval(timer));
  }

  close(): Promise<void> {
    return this.#worker.close();
  }

  #downloadNote(): string | undefined {
    if (!this.#download) return undefined;
    const { model, loaded, total } = this.#download;
    return `The model ${model} is being downloaded (${Math.floor((100 * loaded) / Math.max(total, 1))}%).`;
  }

  async #attempt(call: () => Promise<Float32Array>): Promise<Float32Array> {
    if (this.#failure && Date.now() < this.#failure.until) throw this.#failure.error;
    try {
      const result = await call();
      this.#failure = undefined;
      return result;
    } catch (error) {
      this.#failure = { error, until: Date.now() + RETRY_AFTER_MS };
      throw error;
    } finally {
      this.#download = undefined;
      this.#lateness = undefined;
    }
  }
}
