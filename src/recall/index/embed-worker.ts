import { availableParallelism } from 'node:os';
import { loadEmbedder } from '../../inference/embedder.ts';
import type { ManifestFor } from '../../inference/manifest.ts';
import type { ModelLocation } from '../../inference/model-files.ts';
import { lazy } from '../../support/lazy.ts';
import { sendEvent, serveCalls } from '../../support/serve-calls.ts';

const model: ModelLocation<ManifestFor<'embedding'>> = JSON.parse(String(process.argv[2]));
const embedder = lazy(() =>
  loadEmbedder({ ...model, threads: Math.min(availableParallelism(), 8), onDownload: sendEvent }),
);

const api = {
  load: async (): Promise<void> => void (await embedder()),
  embed: async (texts: string[]): Promise<Float32Array> => (await embedder())(texts, 'passage'),
};
export type EmbedWorkerApi = typeof api;
serveCalls(api);
