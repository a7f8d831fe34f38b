import { z } from 'zod';
import { EncoderGraph, FULL_RANGE } from './encoder-graph.ts';
import { elementTypes } from './onnx-graph.ts';
import { quantise } from './quantise.ts';
import { projectByHead, relativeEmbeddings, rowsByDistance } from './relative-positions.ts';
import type { Checkpoint } from './safetensors.ts';

/** The variant that every DeBERTa-v3 has. */
export const debertaConfig = z.object({
  model_type: z.literal('deberta-v2'),
  hidden_act: z.literal('gelu'),
  pooler_hidden_act: z.literal('gelu'),
  relative_attention: z.literal(true),
  share_att_key: z.literal(true),
  position_biased_input: z.literal(false),
  norm_rel_ebd: z.literal('layer_norm'),
  pos_att_type: z.array(z.string()).refine((terms) => terms.toSorted().join() === 'c2p,p2c'),
  type_vocab_size: z.literal(0),
  conv_kernel_size: z.literal(0).optional(),
  max_relative_positions: z.int(),
  max_position_embeddings: z.int(),
  position_buckets: z.int().positive(),
  hidden_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  layer_norm_eps: z.number(),
});
type Config = z.infer<typeof debertaConfig>;

const BLOCK = 64;
const INT8_ARITHMETIC = 4;
const PADDING_SCORE = -1e9;

/** What the attention of all layers shares. */
interface Layout {
  /** The range of relative embeddings that a batch of this width needs. */
  range: [start: string, end: string];
  /** For each sequence, head, query and key: the row within that range. */
  rows: string;
  /** Added to the scores, so that no token attends to padding. */
  padding: string;
}

class DebertaGraph extends EncoderGraph {
  /** A few of DeBERTa's activations are huge. With a scale for each block of each token, they don't drown the rest. */
  dense(input: string, name: string): string {
    const { shape, data } = this.weights(`${name}.weight`);
    const [N = 0, K = 0] = shape;
    const [values, scales] = quantise({ shape: [data.length / BLOCK, BLOCK], data }, FULL_RANGE, false);
    const unsigned = new Uint8Array(values.buffer).map((bits) => bits ^ 128);
    const matrix = [this.constant(unsigned, [N, K / BLOCK, BLOCK]), this.constant(scales, [N, K / BLOCK])];
    const attributes = { K, N, bits: 8, block_size: BLOCK, accuracy_level: INT8_ARITHMETIC };
    return this.add('ms.MatMulNBits', [input, ...matrix, '', '', this.float(`${name}.bias`)], attributes);
  }

  layout(mask: string, config: Config): Layout {
    const reach =
      (config.max_relative_positions > 0 ? config.max_relative_positions : config.max_position_embeddings) - 1;
    const scalar = (value: number): string => this.constant(Int32Array.of(value), []);
    const width = this.add('Shape', [mask], { start: 1 });
    const count = this.add('Cast', [this.add('Squeeze', [width])], { to: elementTypes.Int32Array });
    const places = this.add('Range', [scalar(0), count, scalar(1)]);
    const distances = this.add('Sub', [this.add('Unsqueeze', [places, this.integers(1)]), places]);
    const offsets = this.add('Clip', [this.add('Add', [distances, scalar(reach)]), scalar(0), scalar(2 * reach)]);
    const rows = this.add('Gather', [this.constant(rowsByDistance(config.position_buckets, reach)), offsets]);
    const start = this.add('ReduceMin', [rows]);
    const end = this.add('Add', [this.add('ReduceMax', [rows]), scalar(1)]);
    const batch = this.add('Shape', [mask], { end: 1 });
    const shape = this.add('Concat', [batch, this.integers(config.num_attention_heads), width, width], { axis: 0 });
    const isToken = this.add('Cast', [this.add('Unsqueeze', [mask, this.integers(1, 2)])], {
      to: elementTypes.boolean,
    });
    const bound = (value: string): string =>
      this.add('Cast', [this.add('Reshape', [value, this.integers(1)])], { to: elementTypes.BigInt64Array });
    return {
      range: [bound(start), bound(end)],
      rows: this.add('Expand', [this.add('Sub', [rows, start]), shape]),
      padding: this.add('Where', [isToken, this.number(0), this.number(PADDING_SCORE)]),
    };
  }

  /** A score has three terms: content to content, content to position, and position to content. */
  attend(asking: string, states: string, name: string, layout: Layout, config: Config): string {
    const heads = config.num_attention_heads;
    const swap = (input: string): string => this.add('Transpose', [input], { perm: [0, 2, 1, 3] });
    const byHead = (input: string, part: string): string =>
      swap(this.add('Reshape', [this.dense(input, `${name}.${part}_proj`), this.integers(0, 0, heads, -1)]));
    const positions = (part: string): string => {
      const embeddings = relativeEmbeddings(this.weights, this.epsilon);
      const { data, shape } = projectByHead(embeddings, this.weights, `${name}.${part}_proj`, heads);
      return this.add('Slice', [this.constant(data, shape), ...layout.range, this.integers(1)]);
    };
    const alpha = 1 / Math.sqrt((3 * config.hidden_size) / heads);
    const score = (queries: string, keys: string): string =>
      this.add('ms.FusedMatMul', [queries, keys], { alpha, transB: 1 });
    const [queries, keys] = [byHead(asking, 'query'), byHead(states, 'key')];
    const scores = [
      score(queries, keys),
      this.add('GatherElements', [score(queries, positions('key')), layout.rows], { axis: 3 }),
      this.add('GatherElements', [score(positions('query'), keys), layout.rows], { axis: 2 }),
      layout.padding,
    ].reduce((sum, term) => this.add('Add', [sum, term]));
    const attended = this.add('MatMul', [this.add('Softmax', [scores]), byHead(states, 'value')]);
    return this.add('Reshape', [swap(attended), this.integers(0, 0, -1)]);
  }

  number(value: number): string {
    return this.constant(Float32Array.of(value));
  }
}

export function debertaToOnnx(weights: Checkpoint, config: Config): Uint8Array {
  const graph = new DebertaGraph(weights, config.layer_norm_eps);
  let states = graph.normalise(graph.words(graph.input('input_ids')), 'embeddings.LayerNorm');
  const layout = graph.layout(graph.input('attention_mask'), config);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `encoder.layer.${layer}`;
    // The classifier reads only the first token, so the last layer can skip the others.
    const isLast = layer === config.num_hidden_layers - 1;
    const asking = isLast ? graph.firstToken(states) : states;
    const rows = isLast ? graph.add('Gather', [layout.rows, graph.integers(0)], { axis: 2 }) : layout.rows;
    const attended = graph.attend(asking, states, `${name}.attention.self`, { ...layout, rows }, config);
    states = graph.finishLayer(attended, asking, name);
  }
  return graph.encode('logits', graph.classify(states, 'ms.Gelu'));
}
