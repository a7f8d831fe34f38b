import { setImmediate } from 'node:timers/promises';
import type { Tensor } from '@huggingface/transformers';
import { type LoadOptions, loadModel } from './load-model.ts';

/** Unit vectors, one after another in the order of the texts. */
export type Embed = (texts: string[], as: 'query' | 'passage') => Promise<Float32Array>;

const BATCH_SIZE = 16;

export async function loadEmbedder(options: LoadOptions): Promise<Embed> {
  const { tokenizer, model } = await loadModel(options);
  const { dimensions, maxTokens, pooling, queryPrefix, passagePrefix } = options.manifest;
  return async (texts, as) => {
    const prefix = as === 'query' ? queryPrefix : passagePrefix;
    const vectors = new Float32Array(texts.length * dimensions);
    // Texts of like length go together, so that little of a batch is padding.
    const byLength = texts.map((text, index) => ({ text, index })).sort((a, b) => a.text.length - b.text.length);
    for (let start = 0; start < texts.length; start += BATCH_SIZE) {
      const batch = byLength.slice(start, start + BATCH_SIZE);
      const inputs = tokenizer(
        batch.map(({ text }) => prefix + text),
        { padding: true, truncation: true, max_length: maxTokens },
      );
      const states = (await model(inputs)).last_hidden_state as Tensor;
      const [data, mask, width] = [states.data as Float32Array, inputs.attention_mask.data, Number(states.dims[1])];
      for (const [row, { index }] of batch.entries()) {
        const sum = new Float32Array(dimensions);
        for (let token = row * width; token < row * width + (pooling === 'cls' ? 1 : width) && mask[token]; token++) {
          for (let d = 0; d < dimensions; d++) sum[d] = Number(sum[d]) + Number(data[token * dimensions + d]);
        }
        const norm = Math.hypot(...sum);
        vectors.set(
          sum.map((value) => value / norm),
          index * dimensions,
        );
      }
      await setImmediate();
    }
    return vectors;
  };
}
