import type { Rerank } from '../../inference/reranker.ts';
import type { VectorTable } from '../../recall/index/search-index.ts';
import type { Match } from '../../recall/search/retrieve.ts';
import type { Store } from '../../store/store.ts';
import { messageOf } from '../../support/problem.ts';
import { canRead } from '../../text/scripts.ts';
import type { LocalModels } from '../models/local-models.ts';

export type SearchDeps = Store & Pick<LocalModels, 'embedder' | 'embedderFor' | 'reranker'>;

/** How long a search waits for a loaded model. Each is many times what the model needs on a busy machine. */
const MAX_WAIT_MS = { embedding: 2000, reranking: 15_000 };

function tableMatcher(deps: SearchDeps, { table, manifest }: VectorTable, topic: string, warnings: Set<string>): Match {
  const { unrelated, same } = manifest.similarity;
  let embedding: Promise<Float32Array | undefined> | undefined;
  return async (filter, limit) => {
    embedding ??= deps
      .embedderFor(manifest)
      .promptly((model) => model.embed([topic], 'query'), MAX_WAIT_MS.embedding)
      .catch((error) => {
        warnings.add(`Searched by keyword only. ${messageOf(error)}`);
        return undefined;
      });
    const vector = await embedding;
    const matches = vector ? await deps.index.reader.matchVector(vector, { table, filter, limit }) : [];
    for (const match of matches) match.score = (match.score - unrelated) / (same - unrelated);
    return matches;
  };
}

/** Searches by meaning. A model that fails costs the query a warning, not its answer. */
export function meaningMatcher(deps: SearchDeps, spaceKey: number, topic: string, warnings: Set<string>): Match {
  const matchers = deps.index
    .vectorTables(spaceKey)
    .filter(({ manifest }) => canRead(manifest, topic))
    .map((table) => tableMatcher(deps, table, topic, warnings));
  return async (filter, limit) => (await Promise.all(matchers.map((match) => match(filter, limit)))).flat();
}

export function rerankerFor({ reranker }: SearchDeps, topic: string, warnings: Set<string>): Rerank | undefined {
  if (!canRead(reranker.manifest, topic)) return undefined;
  return (query, passages) =>
    reranker
      .promptly((model) => model.rerank(query, passages), MAX_WAIT_MS.reranking)
      .catch((error) => {
        warnings.add(`Ranked as in fast mode. ${messageOf(error)}`);
        return new Float32Array();
      });
}
