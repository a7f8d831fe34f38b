import { elementTypes, OnnxGraph } from './onnx-graph.ts';
import { quantise } from './quantise.ts';
import type { Checkpoint } from './safetensors.ts';

export const FULL_RANGE = 127;
/** Seven bits: with eight, products overflow on x86 processors that lack VNNI. */
export const MATRIX_RANGE = 63;

/** The layers that BERT and DeBERTa have in common. A `name` is a layer's name in the checkpoint. */
export abstract class EncoderGraph extends OnnxGraph {
  readonly weights: Checkpoint;
  readonly epsilon: number;

  constructor(weights: Checkpoint, epsilon: number) {
    super();
    this.weights = weights;
    this.epsilon = epsilon;
  }

  /** A linear layer in int8. */
  abstract dense(input: string, name: string): string;

  float(name: string): string {
    const { data, shape } = this.weights(name);
    return this.constant(data, shape);
  }

  /** A linear layer in float32, for a matrix of inputs. */
  linear(input: string, name: string): string {
    return this.add('Gemm', [input, ...this.#scaleAndShift(name)], { transB: 1 });
  }

  words(ids: string): string {
    const table = this.weights('embeddings.word_embeddings.weight');
    const [values, scales] = quantise(table, FULL_RANGE, false);
    const rows = this.add('Gather', [this.constant(values, table.shape), ids]);
    return this.add('Mul', [
      this.add('Cast', [rows], { to: elementTypes.Float32Array }),
      this.add('Gather', [this.constant(scales, [scales.length, 1]), ids]),
    ]);
  }

  normalise(input: string, name: string): string {
    return this.add('LayerNormalization', [input, ...this.#scaleAndShift(name)], { epsilon: this.epsilon });
  }

  firstToken(input: string): string {
    return this.add('Gather', [input, this.integers(0)], { axis: 1 });
  }

  /** All of a layer that follows its attention. */
  finishLayer(attended: string, input: string, name: string): string {
    const states = this.#addAndNormalise(attended, input, `${name}.attention.output`);
    const expanded = this.add('ms.Gelu', [this.dense(states, `${name}.intermediate.dense`)]);
    return this.#addAndNormalise(expanded, states, `${name}.output`);
  }

  /** Logits, from the states of the first token. */
  classify(states: string, activation: string): string {
    const pooled = this.add(activation, [this.linear(this.add('Flatten', [states]), 'pooler.dense')]);
    return this.linear(pooled, 'classifier');
  }

  #addAndNormalise(input: string, skip: string, name: string): string {
    const inputs = [this.dense(input, `${name}.dense`), skip, ...this.#scaleAndShift(`${name}.LayerNorm`)];
    return this.add('ms.SkipLayerNormalization', inputs, { epsilon: this.epsilon });
  }

  #scaleAndShift(name: string): string[] {
    return [this.float(`${name}.weight`), this.float(`${name}.bias`)];
  }
}
