import type { Rerank } from '../../inference/reranker.ts';
import type { Match } from '../../recall/search/retrieve.ts';
import { canRead } from '../../recall/text/can-read.ts';
import { messageOf } from '../../support/problem.ts';
import type { App } from '../app.ts';

/** Searches by meaning. A model that fails costs the query a warning, not its answer. */
export function meaningMatcher(app: App, spaceKey: number, topic: string, warnings: Set<string>): Match {
  const { embedder, index } = app;
  const { unrelated, same } = embedder.manifest.similarity;
  let embedding: Promise<Float32Array | undefined> | undefined;
  return async (filter, limit) => {
    if (!canRead(embedder.manifest, topic)) return [];
    embedding ??= embedder.embed([topic], 'query').catch((error) => {
      warnings.add(`Searched by keyword only. ${messageOf(error)}`);
      return undefined;
    });
    const vector = await embedding;
    const matches = vector
      ? await index.reader.matchVector(vector, { table: index.tableOf(spaceKey, 'vectors'), filter, limit })
      : [];
    for (const match of matches) match.score = (match.score - unrelated) / (same - unrelated);
    return matches;
  };
}

export function rerankerFor({ reranker }: App, topic: string, warnings: Set<string>): Rerank | undefined {
  if (!canRead(reranker.manifest, topic)) return undefined;
  return (query, passages) =>
    reranker.rerank(query, passages).catch((error) => {
      warnings.add(`Ranked as in fast mode. ${messageOf(error)}`);
      return new Float32Array();
    });
}
