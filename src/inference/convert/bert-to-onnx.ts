import { z } from 'zod';
import { elementTypes, OnnxGraph } from './onnx-graph.ts';
import { readSafetensors, type Weights } from './safetensors.ts';

const configSchema = z.object({
  model_type: z.literal('bert'),
  hidden_act: z.literal('gelu'),
  position_embedding_type: z.literal('absolute').optional(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  layer_norm_eps: z.number(),
});

/** Seven bits: with eight, products overflow on x86 processors that lack VNNI. */
const MATRIX_RANGE = 63;
const TABLE_RANGE = 127;

/** Int8, with a scale for each row. `transposed` turns PyTorch's [out, in] into ONNX's [in, out]. */
function quantise({ shape, data }: Weights, range: number, transposed: boolean): [Int8Array, Float32Array] {
  const [rows = 0, width = 0] = shape;
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const weights = data.subarray(row * width, (row + 1) * width);
    let largest = Number.MIN_VALUE;
    for (const weight of weights) largest = Math.max(largest, Math.abs(weight));
    scales[row] = largest / range;
    for (let column = 0; column < width; column++) {
      const value = Math.round((Number(weights[column]) / largest) * range);
      values[transposed ? column * rows + row : row * width + column] = value;
    }
  }
  return [values, scales];
}

function stack(parts: Weights[]): Weights {
  const data = new Float32Array(parts.reduce((length, part) => length + part.data.length, 0));
  for (const [index, part] of parts.entries()) data.set(part.data, index * part.data.length);
  const [rows = 0, ...rest] = parts[0]?.shape ?? [];
  return { shape: [rows * parts.length, ...rest], data };
}

/**
 * Turns a BERT checkpoint into an int8 ONNX model, with ONNX Runtime's fused operators.
 * So a model can come from its maker's own repository, and needs nobody's ONNX export.
 */
export function bertToOnnx(
  checkpoint: Buffer,
  configJson: unknown,
  output: 'last_hidden_state' | 'logits',
): Uint8Array {
  const config = configSchema.safeParse(configJson).data;
  if (!config) throw new Error('only BERT checkpoints are converted; name an ONNX file in the manifest');
  const epsilon = config.layer_norm_eps;
  const weights = readSafetensors(checkpoint);
  const graph = new OnnxGraph();
  const float = (name: string): string => graph.constant(weights(name).data, weights(name).shape);
  const scaleAndShift = (name: string): string[] => [float(`${name}.weight`), float(`${name}.bias`)];
  const matrix = (source: Weights): [string, string] => {
    const [values, scales] = quantise(source, MATRIX_RANGE, true);
    return [graph.constant(values, source.shape.toReversed()), graph.constant(scales)];
  };
  const dense = (input: string, name: string): string =>
    graph.add('ms.DynamicQuantizeMatMul', [input, ...matrix(weights(`${name}.weight`)), '', float(`${name}.bias`)]);
  const addAndNormalise = (input: string, skip: string, name: string): string =>
    graph.add(
      'ms.SkipLayerNormalization',
      [dense(input, `${name}.dense`), skip, ...scaleAndShift(`${name}.LayerNorm`)],
      {
        epsilon,
      },
    );

  const ids = graph.input('input_ids');
  const tokenCounts = graph.add('ReduceSum', [graph.input('attention_mask'), graph.integers(1)], { keepdims: 0 });
  const lengths = graph.add('Cast', [tokenCounts], { to: elementTypes.Int32Array });

  function embed(): string {
    const table = weights('embeddings.word_embeddings.weight');
    const [values, scales] = quantise(table, TABLE_RANGE, false);
    const rows = graph.add('Gather', [graph.constant(values, table.shape), ids]);
    const words = graph.add('Mul', [
      graph.add('Cast', [rows], { to: elementTypes.Float32Array }),
      graph.add('Gather', [graph.constant(scales, [scales.length, 1]), ids]),
    ]);
    const width = graph.add('Shape', [ids], { start: 1 });
    const positions = graph.add('Slice', [float('embeddings.position_embeddings.weight'), graph.integers(0), width]);
    const types = graph.add('Gather', [
      float('embeddings.token_type_embeddings.weight'),
      graph.input('token_type_ids'),
    ]);
    const sum = graph.add('Add', [graph.add('Add', [words, types]), positions]);
    return graph.add('LayerNormalization', [sum, ...scaleAndShift('embeddings.LayerNorm')], { epsilon });
  }

  function attend(input: string, name: string, heads: number): string {
    const joined = (part: string): Weights =>
      stack(['query', 'key', 'value'].map((of) => weights(`${name}.${of}.${part}`)));
    const outputs = ['values', 'scale', 'zero'].map((part) => `${name}.${part}`);
    const [values = '', scale = '', zero = ''] = graph.addMany('DynamicQuantizeLinear', [input], outputs);
    const [projection, scales] = matrix(joined('weight'));
    const bias = graph.constant(joined('bias').data);
    return graph.add('ms.QAttention', [values, projection, bias, scale, scales, lengths, zero], { num_heads: heads });
  }

  const firstToken = (input: string): string => graph.add('Gather', [input, graph.integers(0)], { axis: 1 });
  let states = embed();
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `encoder.layer.${layer}`;
    let attended = attend(states, `${name}.attention.self`, config.num_attention_heads);
    // A classifier reads only the first token, so the last layer can skip the others.
    if (output === 'logits' && layer === config.num_hidden_layers - 1) {
      [attended, states] = [firstToken(attended), firstToken(states)];
    }
    states = addAndNormalise(attended, states, `${name}.attention.output`);
    const expanded = graph.add('ms.Gelu', [dense(states, `${name}.intermediate.dense`)]);
    states = addAndNormalise(expanded, states, `${name}.output`);
  }
  if (output === 'last_hidden_state') return graph.encode(output, states);
  const linear = (input: string, name: string): string =>
    graph.add('Gemm', [input, ...scaleAndShift(name)], { transB: 1 });
  const pooled = graph.add('Tanh', [linear(graph.add('Flatten', [states]), 'pooler.dense')]);
  return graph.encode(output, linear(pooled, 'classifier'));
}
