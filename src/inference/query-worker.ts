import { lazy } from '../support/lazy.ts';
import { sendEvent, serveCalls } from '../support/serve-calls.ts';
import { loadEmbedder } from './embedder.ts';
import type { ModelLocation } from './load-model.ts';

const location: ModelLocation = JSON.parse(String(process.argv[2]));
const embedder = lazy(() => loadEmbedder({ ...location, threads: 1, onDownload: sendEvent }));

const api = {
  embed: async (queries: string[]): Promise<Float32Array> => (await embedder())(queries, 'query'),
};
export type QueryWorkerApi = typeof api;
serveCalls(api);
