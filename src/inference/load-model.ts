import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  AutoModel,
  AutoTokenizer,
  type PreTrainedModel,
  type PreTrainedTokenizer,
  type ProgressInfo,
} from '@huggingface/transformers';
import { messageOf, Problem } from '../support/problem.ts';
import type { Manifest } from './manifest.ts';

export interface ModelLocation {
  manifest: Manifest;
  /** Models lie in `<folder>/<hub id>/`, and are downloaded there. */
  folder: string;
}

export interface DownloadProgress {
  model: string;
  loaded: number;
  total: number;
}

export interface LoadOptions extends ModelLocation {
  threads: number;
  onDownload: (progress: DownloadProgress) => void;
}

export async function loadModel(
  options: LoadOptions,
): Promise<{ tokenizer: PreTrainedTokenizer; model: PreTrainedModel }> {
  const { manifest, folder, threads, onDownload } = options;
  const local = [join(folder, manifest.hubId), folder].find((path) => existsSync(join(path, manifest.weights)));
  const onProgress = (info: ProgressInfo): void => {
    if (info.status === 'progress' && info.file === manifest.weights) {
      onDownload({ model: manifest.name, loaded: info.loaded, total: info.total });
    }
  };
  try {
    const tokenizer = await AutoTokenizer.from_pretrained(local ?? manifest.hubId, { cache_dir: folder });
    const model = await AutoModel.from_pretrained(local ?? manifest.hubId, {
      cache_dir: folder,
      subfolder: dirname(manifest.weights),
      model_file_name: basename(manifest.weights, '.onnx'),
      // With fp32 the library takes the file name as it is, whatever the file's real precision.
      dtype: 'fp32',
      session_options: { intraOpNumThreads: threads, interOpNumThreads: 1 },
      progress_callback: local ? undefined : onProgress,
    });
    return { tokenizer, model };
  } catch (error) {
    throw new Problem(
      503,
      `The model ${manifest.hubId} could not be loaded (${messageOf(error)}). Go online once to download it, ` +
        'or name a folder that holds it with --model-dir.',
    );
  }
}
