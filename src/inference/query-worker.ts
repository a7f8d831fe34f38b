import { availableParallelism } from 'node:os';
import { lazy } from '../support/lazy.ts';
import { sendEvent, serveCalls } from '../support/serve-calls.ts';
import { type Embed, loadEmbedder } from './embedder.ts';
import { type Entail, loadEntailer } from './entailer.ts';
import type { ManifestFor } from './manifest.ts';
import type { ModelLocation } from './model-files.ts';
import { loadReranker, type Rerank } from './reranker.ts';

const location: ModelLocation = JSON.parse(String(process.argv[2]));
const options = { ...location, onDownload: sendEvent };
const threads = Math.min(availableParallelism(), 4);
// One short query gains nothing from a second thread, which would only take a core from the keyword search.
const embedder = lazy(() =>
  loadEmbedder({ ...options, manifest: location.manifest as ManifestFor<'embedding'>, threads: 1 }),
);
const reranker = lazy(() =>
  loadReranker({ ...options, manifest: location.manifest as ManifestFor<'reranking'>, threads }),
);
const entailer = lazy(() =>
  loadEntailer({ ...options, manifest: location.manifest as ManifestFor<'entailment'>, threads }),
);

const api = {
  embed: async (...args: Parameters<Embed>): Promise<Float32Array> => (await embedder())(...args),
  rerank: async (...args: Parameters<Rerank>): Promise<Float32Array> => (await reranker())(...args),
  entail: async (...args: Parameters<Entail>): Promise<Float32Array> => (await entailer())(...args),
};
export type QueryWorkerApi = typeof api;
serveCalls(api);
