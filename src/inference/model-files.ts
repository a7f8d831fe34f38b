import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Manifest } from './manifest.ts';

export interface ModelLocation<Kind extends Manifest = Manifest> {
  manifest: Kind;
  /** Models lie in `<folder>/<hub id>/`, and are downloaded there. */
  folder: string;
}

export interface DownloadProgress {
  model: string;
  loaded: number;
  total: number;
}

const SMALL_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
const CONVERTED = 'onnx/threadkeep-int8.onnx';

/** Two workers may fetch the same model at once, and either may be killed. A file appears only when it is whole. */
async function writeWhole(path: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void> {
  const partial = `${path}.${process.pid}.part`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await pipeline(chunks, createWriteStream(partial));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

async function* download(
  manifest: Manifest,
  file: string,
  onProgress?: (progress: DownloadProgress) => void,
): AsyncGenerator<Uint8Array> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  const response = await fetch(`${hub}/${manifest.hubId}/resolve/main/${file}`);
  if (!response.ok || !response.body) throw new Error(`${hub} answered ${response.status} for ${file}`);
  const total = Number(response.headers.get('content-length'));
  let loaded = 0;
  for await (const chunk of response.body) {
    loaded += chunk.length;
    onProgress?.({ model: manifest.name, loaded, total: Math.max(total, loaded + 1) });
    yield chunk;
  }
  onProgress?.({ model: manifest.name, loaded, total: loaded });
}

/** Downloads what is missing of a model, and converts it if it is not ONNX. Gives its folder and its ONNX file in that. */
export async function ensureModelFiles(
  { manifest, folder }: ModelLocation,
  onDownload: (progress: DownloadProgress) => void,
): Promise<{ root: string; onnx: string }> {
  const onnx = manifest.weights.endsWith('.onnx') ? manifest.weights : CONVERTED;
  const isModelItself = manifest.task === 'embedding' && existsSync(join(folder, manifest.weights));
  const root = isModelItself ? folder : join(folder, manifest.hubId);
  for (const file of [...SMALL_FILES, ...(existsSync(join(root, onnx)) ? [] : [manifest.weights])]) {
    if (existsSync(join(root, file))) continue;
    await writeWhole(join(root, file), download(manifest, file, file === manifest.weights ? onDownload : undefined));
  }
  if (!existsSync(join(root, onnx))) {
    const { checkpointToOnnx } = await import('./convert/checkpoint-to-onnx.ts');
    const config = JSON.parse(await readFile(join(root, 'config.json'), 'utf8'));
    const checkpoint = await readFile(join(root, manifest.weights));
    await writeWhole(join(root, onnx), [checkpointToOnnx(checkpoint, config, manifest.task)]);
  }
  return { root, onnx };
}
