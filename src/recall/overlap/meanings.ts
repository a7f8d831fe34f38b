import type { Embed } from '../../inference/embedder.ts';
import type { ManifestFor } from '../../inference/manifest.ts';

export interface EmbeddingModel {
  manifest: ManifestFor<'embedding'>;
  embed: Embed;
}

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] as number), 0);
}

/** The vectors of one request. Each text is embedded once. */
export class Meanings {
  readonly #model: EmbeddingModel;
  readonly #vectors = new Map<string, Float32Array>();

  constructor(model: EmbeddingModel) {
    this.#model = model;
  }

  async learn(texts: string[]): Promise<void> {
    const unknown = [...new Set(texts)].filter((text) => !this.#vectors.has(text));
    if (unknown.length === 0) return;
    const size = this.#model.manifest.dimensions;
    // The comparison is symmetric, so both sides take the same prefix.
    const vectors = await this.#model.embed(unknown, 'query');
    for (const [row, text] of unknown.entries()) this.#vectors.set(text, vectors.slice(row * size, (row + 1) * size));
  }

  /** The unit vector of learnt texts taken together. */
  of(texts: string[]): Float32Array {
    const sum = texts
      .map((text) => this.#vectors.get(text) as Float32Array)
      .reduce((total, vector) => total.map((value, index) => value + (vector[index] as number)));
    const norm = Math.sqrt(dot(sum, sum));
    return sum.map((value) => value / norm);
  }

  /** 0 for unrelated texts and 1 for a usual rewording, whatever the model. */
  likeness(a: Float32Array, b: Float32Array): number {
    const { unrelated, same } = this.#model.manifest.similarity;
    return (dot(a, b) - unrelated) / (same - unrelated);
  }
}
