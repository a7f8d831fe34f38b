import { type LoadOptions, loadModel } from './load-model.ts';
import type { ManifestFor } from './manifest.ts';

/** A logit for each passage: how well it answers the query. */
export type Rerank = (query: string, passages: string[]) => Promise<Float32Array>;

export async function loadReranker(options: LoadOptions<ManifestFor<'reranking'>>): Promise<Rerank> {
  const run = await loadModel(options);
  return async (query, passages) => {
    const logits = new Float32Array(passages.length);
    for await (const { indexes, outputs } of run(passages, query)) {
      for (const [row, index] of indexes.entries()) logits[index] = Number(outputs.logits?.data[row]);
    }
    return logits;
  };
}
