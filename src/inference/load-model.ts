import { basename, dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import {
  AutoModel,
  AutoTokenizer,
  type PreTrainedModel,
  type PreTrainedTokenizer,
  type Tensor,
} from '@huggingface/transformers';
import { messageOf, Problem } from '../support/problem.ts';
import type { Manifest } from './manifest.ts';
import {
  type DownloadProgress,
  downloadMissingFiles,
  ensureModelFiles,
  hasDamagedFile,
  type ModelLocation,
  repairModelFiles,
} from './model-files.ts';

export interface LoadOptions<Kind extends Manifest = Manifest> extends ModelLocation<Kind> {
  threads: number;
  onDownload: (progress: DownloadProgress) => void;
}

export interface Batch {
  /** The indexes of the texts in this batch. */
  indexes: number[];
  inputs: ReturnType<PreTrainedTokenizer> & { attention_mask: Tensor };
  outputs: Record<string, Tensor>;
}

/** Runs texts through a model, each after `question` if there is one. */
export type RunModel = (texts: string[], question?: string) => AsyncGenerator<Batch>;

/** A batch of about this many characters stays in the processor's cache. */
const BATCH_CHARACTERS = 2400;
const MAX_BATCH = 16;

/** Texts of like length go together, so that little of a batch is padding. */
export async function* batchesByLength(lengths: number[]): AsyncGenerator<number[]> {
  const lengthOf = (index: number): number => lengths[index] ?? 0;
  const longestFirst = lengths.map((_, index) => index).sort((a, b) => lengthOf(b) - lengthOf(a));
  for (let start = 0; start < lengths.length; ) {
    const size = Math.min(MAX_BATCH, Math.ceil(BATCH_CHARACTERS / (lengthOf(Number(longestFirst[start])) + 1)));
    yield longestFirst.slice(start, start + size);
    start += size;
    // Inference blocks this thread, so other calls get their turn here.
    await setImmediate();
  }
}

interface OpenModel {
  tokenizer: PreTrainedTokenizer;
  model: PreTrainedModel;
}

async function openFiles(options: LoadOptions): Promise<OpenModel> {
  const { root, onnx } = await ensureModelFiles(options, options.onDownload);
  const tokenizer = await AutoTokenizer.from_pretrained(root, { local_files_only: true });
  const model = await AutoModel.from_pretrained(root, {
    local_files_only: true,
    subfolder: dirname(onnx),
    model_file_name: basename(onnx, '.onnx'),
    // With fp32 the library takes the file name as it is, whatever the file's real precision.
    dtype: 'fp32',
    session_options: {
      intraOpNumThreads: options.threads,
      interOpNumThreads: 1,
      // A thread that spins while it waits takes the core from queries, and from the thread that it waits for.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    },
  });
  return { tokenizer, model };
}

export async function openModel(options: LoadOptions): Promise<OpenModel> {
  const { manifest, onDownload } = options;
  try {
    await downloadMissingFiles(options, onDownload);
    // Offline, files of another revision that the user put there must go on working.
    if (await hasDamagedFile(options)) {
      await repairModelFiles(options, onDownload).catch((error) =>
        process.emitWarning(
          `The files of ${manifest.hubId} are not as expected, and were not replaced: ${messageOf(error)}`,
        ),
      );
    }
    return await openFiles(options).catch(async (error) => {
      await repairModelFiles(options, onDownload).catch((cause) => {
        throw new Error(`${messageOf(error)}; repairing it failed: ${messageOf(cause)}`);
      });
      return openFiles(options);
    });
  } catch (error) {
    throw new Problem(
      503,
      `The model ${manifest.hubId} could not be loaded (${messageOf(error)}). Go online once to download it, ` +
        'or name a folder that holds it with --model-dir.',
    );
  }
}

export async function loadModel(options: LoadOptions): Promise<RunModel> {
  const { tokenizer, model } = await openModel(options);
  const limits = { padding: true, truncation: true, max_length: options.manifest.maxTokens };
  return async function* (texts, question) {
    for await (const indexes of batchesByLength(texts.map((text) => text.length))) {
      const batch = indexes.map((index) => String(texts[index]));
      const inputs =
        question === undefined
          ? tokenizer(batch, limits)
          : tokenizer(
              batch.map(() => question),
              { ...limits, text_pair: batch },
            );
      yield { indexes, inputs, outputs: await model(inputs) };
    }
  };
}
