import { z } from 'zod';
import { EncoderGraph, MATRIX_RANGE } from './encoder-graph.ts';
import { elementTypes } from './onnx-graph.ts';
import { quantise } from './quantise.ts';
import type { Checkpoint, Weights } from './safetensors.ts';

export const bertConfig = z.object({
  model_type: z.literal('bert'),
  hidden_act: z.literal('gelu'),
  position_embedding_type: z.literal('absolute').optional(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  layer_norm_eps: z.number(),
});

function stack(parts: Weights[]): Weights {
  const data = new Float32Array(parts.reduce((length, part) => length + part.data.length, 0));
  for (const [index, part] of parts.entries()) data.set(part.data, index * part.data.length);
  const [rows = 0, ...rest] = parts[0]?.shape ?? [];
  return { shape: [rows * parts.length, ...rest], data };
}

class BertGraph extends EncoderGraph {
  dense(input: string, name: string): string {
    const matrix = this.#matrix(this.weights(`${name}.weight`));
    return this.add('ms.DynamicQuantizeMatMul', [input, ...matrix, '', this.float(`${name}.bias`)]);
  }

  embed(ids: string): string {
    const words = this.words(ids);
    const width = this.add('Shape', [ids], { start: 1 });
    const positions = this.add('Slice', [this.float('embeddings.position_embeddings.weight'), this.integers(0), width]);
    const types = this.add('Gather', [
      this.float('embeddings.token_type_embeddings.weight'),
      this.input('token_type_ids'),
    ]);
    return this.normalise(this.add('Add', [this.add('Add', [words, types]), positions]), 'embeddings.LayerNorm');
  }

  attend(input: string, lengths: string, name: string, heads: number): string {
    const joined = (part: string): Weights =>
      stack(['query', 'key', 'value'].map((of) => this.weights(`${name}.${of}.${part}`)));
    const outputs = ['values', 'scale', 'zero'].map((part) => `${name}.${part}`);
    const [values = '', scale = '', zero = ''] = this.addMany('DynamicQuantizeLinear', [input], outputs);
    const [projection, scales] = this.#matrix(joined('weight'));
    const bias = this.constant(joined('bias').data);
    return this.add('ms.QAttention', [values, projection, bias, scale, scales, lengths, zero], { num_heads: heads });
  }

  #matrix(source: Weights): [string, string] {
    const [values, scales] = quantise(source, MATRIX_RANGE, true);
    return [this.constant(values, source.shape.toReversed()), this.constant(scales)];
  }
}

export function bertToOnnx(
  weights: Checkpoint,
  config: z.infer<typeof bertConfig>,
  output: 'last_hidden_state' | 'logits',
): Uint8Array {
  const graph = new BertGraph(weights, config.layer_norm_eps);
  const ids = graph.input('input_ids');
  const tokenCounts = graph.add('ReduceSum', [graph.input('attention_mask'), graph.integers(1)], { keepdims: 0 });
  const lengths = graph.add('Cast', [tokenCounts], { to: elementTypes.Int32Array });
  let states = graph.embed(ids);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `encoder.layer.${layer}`;
    let attended = graph.attend(states, lengths, `${name}.attention.self`, config.num_attention_heads);
    // A classifier reads only the first token, so the last layer can skip the others.
    if (output === 'logits' && layer === config.num_hidden_layers - 1) {
      [attended, states] = [graph.firstToken(attended), graph.firstToken(states)];
    }
    states = graph.finishLayer(attended, states, name);
  }
  return graph.encode(output, output === 'logits' ? graph.classify(states, 'Tanh') : states);
}
