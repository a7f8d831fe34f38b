import { availableParallelism } from 'node:os';
import { basename, dirname } from 'node:path';
import { AutoModel, AutoTokenizer } from '@huggingface/transformers';
import { timed } from '../../statistics.ts';
import { modelFiles } from '../product-internals.ts';

const BATCH = 16;

/** Milliseconds to tokenise the texts and run the model on all cores, in batches of like length. Nothing is stored. */
export async function timeBareModel(name: string, warmUp: string[], texts: string[]): Promise<number> {
  const { root, onnx, maxTokens } = await modelFiles(name);
  const tokenizer = await AutoTokenizer.from_pretrained(root, { local_files_only: true });
  const model = await AutoModel.from_pretrained(root, {
    local_files_only: true,
    subfolder: dirname(onnx),
    model_file_name: basename(onnx, '.onnx'),
    dtype: 'fp32',
    session_options: { intraOpNumThreads: availableParallelism() },
  });
  const run = async (unsorted: string[]): Promise<void> => {
    const sorted = unsorted.toSorted((a, b) => b.length - a.length);
    for (let start = 0; start < sorted.length; start += BATCH) {
      await model(
        tokenizer(sorted.slice(start, start + BATCH), { padding: true, truncation: true, max_length: maxTokens }),
      );
    }
  };
  await run(warmUp);
  return (await timed(() => run(texts))).ms;
}
