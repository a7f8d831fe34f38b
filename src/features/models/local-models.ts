import { type ManifestFor, readManifest } from '../../inference/manifest.ts';
import { type DownloadHooks, QueryModel } from '../../inference/query-model.ts';
import { stageVersion } from '../../recall/index/layout.ts';
import type { Settings } from '../../store/settings.ts';

type Embedder = QueryModel<ManifestFor<'embedding'>>;

/** The models that answer queries and audits. Each loads when it is first used. */
export interface LocalModels {
  embedder: Embedder;
  /** The same, or the previous model while its vectors still answer. */
  embedderFor(manifest: ManifestFor<'embedding'>): Embedder;
  reranker: QueryModel<ManifestFor<'reranking'>>;
  /** Undefined when the setting is `none`. */
  entailer?: QueryModel<ManifestFor<'entailment'>>;
  close(): Promise<void>;
}

export function localModels(settings: Settings, hooks: DownloadHooks): LocalModels {
  const folder = settings.modelDir;
  const embedders = new Map<string, Embedder>();
  function embedderFor(manifest: ManifestFor<'embedding'>): Embedder {
    const version = stageVersion('vectors', manifest);
    const embedder = embedders.get(version) ?? new QueryModel({ folder, manifest }, hooks);
    embedders.set(version, embedder);
    return embedder;
  }
  const embedder = embedderFor(readManifest(settings.model, 'embedding'));
  const reranker = new QueryModel({ folder, manifest: readManifest(settings.reranker, 'reranking') }, hooks);
  const entailer =
    settings.entailer === 'none'
      ? undefined
      : new QueryModel({ folder, manifest: readManifest(settings.entailer, 'entailment') }, hooks);
  return {
    embedder,
    embedderFor,
    reranker,
    entailer,
    async close(): Promise<void> {
      await Promise.all([...embedders.values(), reranker, entailer].map((model) => model?.close()));
    },
  };
}
