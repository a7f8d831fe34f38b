import { type PreTrainedTokenizer, softmax, Tensor } from '@huggingface/transformers';
import { Problem } from '../support/problem.ts';
import { batchesByLength, type LoadOptions, openModel } from './load-model.ts';
import type { ManifestFor } from './manifest.ts';

export interface EntailmentPair {
  premise: string;
  hypothesis: string;
}

/** Three probabilities for each pair: entailment, neutral, contradiction. */
export type Entail = (pairs: EntailmentPair[]) => Promise<Float32Array>;

const LABELS = ['entailment', 'neutral', 'contradiction'];
const CHARACTERS_PER_TOKEN = 4;
/** Text beyond this many characters for each token of the window is not even tokenised. */
const MOST_CHARACTERS_PER_TOKEN = 32;

/** The model's inputs for one pair, by their names. */
type Encoded = { input_ids: number[] } & Record<string, number[]>;

/** The library would cut a long pair at its end, which loses the hypothesis and the closing separator. */
function encode(tokenizer: PreTrainedTokenizer, pair: EntailmentPair, maxTokens: number): Encoded {
  const clip = (text: string): string => text.trim().slice(0, maxTokens * MOST_CHARACTERS_PER_TOKEN);
  // The tokenizer takes an empty second text for none at all.
  const options = { text_pair: clip(pair.hypothesis) || ' ', return_tensor: false } as const;
  const whole = tokenizer(clip(pair.premise), options) as Encoded;
  if (whole.input_ids.length <= maxTokens) return whole;
  // What follows the premise: all of a pair without one, but for its opening token.
  const tail = tokenizer.encode('', options).length - 1;
  // A hypothesis that overfills the window by itself has to share it.
  const head = tail < maxTokens - 1 ? maxTokens - tail : Math.min(whole.input_ids.length - tail, maxTokens >> 1);
  const cut = (values: number[]): number[] => [
    ...values.slice(0, head),
    ...values.slice(-tail).slice(0, maxTokens - head - 1),
    ...values.slice(-1),
  ];
  return Object.fromEntries(Object.entries(whole).map(([name, values]) => [name, cut(values)])) as Encoded;
}

function pad(batch: Encoded[], padToken: number): Record<string, Tensor> {
  const width = Math.max(...batch.map(({ input_ids }) => input_ids.length));
  const tensor = (name: string): Tensor => {
    const data = new BigInt64Array(batch.length * width).fill(BigInt(name === 'input_ids' ? padToken : 0));
    for (const [row, inputs] of batch.entries()) data.set(inputs[name]?.map(BigInt) ?? [], row * width);
    return new Tensor('int64', data, [batch.length, width]);
  };
  return Object.fromEntries(Object.keys(batch[0] ?? {}).map((name) => [name, tensor(name)]));
}

/** Which of the model's outputs each of our labels is. Models differ in their order. */
function labelColumns(config: object, hubId: string): number[] {
  const { id2label = {} } = config as { id2label?: Record<number, string> };
  const labels = Object.values(id2label).map((label) => label.toLowerCase());
  if (LABELS.every((label) => labels.includes(label))) return LABELS.map((label) => labels.indexOf(label));
  throw new Problem(
    422,
    `${hubId} is no entailment model. Use one whose config.json has the labels ${LABELS.join(', ')}.`,
  );
}

export async function loadEntailer(options: LoadOptions<ManifestFor<'entailment'>>): Promise<Entail> {
  const { tokenizer, model } = await openModel(options);
  const { hubId, maxTokens } = options.manifest;
  const columns = labelColumns(model.config, hubId);
  return async (pairs) => {
    const encoded = pairs.map((pair) => encode(tokenizer, pair, maxTokens));
    const probabilities = new Float32Array(pairs.length * LABELS.length);
    const lengths = encoded.map(({ input_ids }) => input_ids.length * CHARACTERS_PER_TOKEN);
    for await (const indexes of batchesByLength(lengths)) {
      const batch = indexes.map((index) => encoded[index] as Encoded);
      const logits: number[][] = (await model(pad(batch, tokenizer.pad_token_id))).logits.tolist();
      for (const [row, index] of indexes.entries()) {
        probabilities.set(softmax(columns.map((column) => Number(logits[row]?.[column]))), index * LABELS.length);
      }
    }
    return probabilities;
  };
}
