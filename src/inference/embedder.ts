import { type LoadOptions, loadModel } from './load-model.ts';
import type { ManifestFor } from './manifest.ts';

/** Unit vectors, one after another in the order of the texts. */
export type Embed = (texts: string[], as: 'query' | 'passage') => Promise<Float32Array>;

function unitSum(states: Float32Array, dimensions: number): Float32Array {
  const sum = states.slice(0, dimensions);
  for (let start = dimensions; start < states.length; start += dimensions) {
    for (let d = 0; d < dimensions; d++) sum[d] = (sum[d] as number) + (states[start + d] as number);
  }
  const norm = Math.sqrt(sum.reduce((squares, value) => squares + value * value, 0));
  return sum.map((value) => value / norm);
}

export async function loadEmbedder(options: LoadOptions<ManifestFor<'embedding'>>): Promise<Embed> {
  const run = await loadModel(options);
  const { name, dimensions, pooling, queryPrefix, passagePrefix } = options.manifest;
  return async (texts, as) => {
    const prefix = as === 'query' ? queryPrefix : passagePrefix;
    const vectors = new Float32Array(texts.length * dimensions);
    for await (const { indexes, inputs, outputs } of run(texts.map((text) => prefix + text))) {
      const [, width = 0, found] = outputs.last_hidden_state?.dims ?? [];
      if (found !== dimensions)
        throw new Error(`${name} gives ${found} dimensions, but its manifest says ${dimensions}.`);
      const states = outputs.last_hidden_state?.data as Float32Array;
      const mask = inputs.attention_mask.data as BigInt64Array;
      for (const [row, index] of indexes.entries()) {
        const tokens = pooling === 'cls' ? 1 : mask.subarray(row * width, (row + 1) * width).lastIndexOf(1n) + 1;
        const start = row * width * dimensions;
        vectors.set(unitSum(states.subarray(start, start + tokens * dimensions), dimensions), index * dimensions);
      }
    }
    return vectors;
  };
}
