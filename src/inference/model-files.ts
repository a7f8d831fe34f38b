import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { findOnHub, type HubFile, readFromHub } from './hub.ts';
import type { Manifest } from './manifest.ts';
import { pinOf } from './pins.ts';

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

type OnDownload = (progress: DownloadProgress) => void;

/** A model's folder, and its ONNX file in that. */
export interface ModelFiles {
  root: string;
  onnx: string;
}

const SMALL_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
const CONVERTED = 'onnx/threadkeep-int8.onnx';
const CONVERTED_CHECKSUM = `${CONVERTED}.sha256`;
/** A partial file that nothing was added to for this long belongs to a worker that was killed. */
const ABANDONED_AFTER_MS = 600_000;

function filesOf({ manifest, folder }: ModelLocation): ModelFiles {
  const isModelItself = manifest.task === 'embedding' && existsSync(join(folder, manifest.weights));
  return {
    root: isModelItself ? folder : join(folder, manifest.hubId),
    onnx: manifest.weights.endsWith('.onnx') ? manifest.weights : CONVERTED,
  };
}

/** Why a file is not the one that is expected. Undefined if nothing speaks against it. */
async function faultOf(path: string, { checksum, size }: Omit<HubFile, 'url'>): Promise<string | undefined> {
  // No model file starts like this. A network's sign-in page does.
  if (/^\s*<[!?a-z]/i.test(await text(createReadStream(path, { end: 255 })))) return 'is a web page';
  const found = (await stat(path)).size;
  if (!checksum) return size && size !== found ? `has ${found} bytes instead of ${size}` : undefined;
  const hash = checksum.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${found}\0`);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex') === checksum ? undefined : 'is cut off or damaged';
}

async function removeAbandoned(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((each) => /\.\d+\.part$/.test(each))) {
    const changedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changedAt > ABANDONED_AFTER_MS) await rm(join(folder, name), { force: true });
  }
}

/** Two workers may fetch the same model at once, and either may be killed. A file appears only when it is whole. */
async function writeWhole(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = `${path}.${process.pid}.part`;
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(dirname(path));
  try {
    await write(partial);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

async function download(manifest: Manifest, root: string, file: string, onDownload: OnDownload): Promise<void> {
  const model = manifest.name;
  // Queries learn of the download now, in case the hub never answers.
  onDownload({ model, loaded: 0, total: 1 });
  const source = await findOnHub(manifest, file);
  async function* chunks(): AsyncGenerator<Buffer> {
    let loaded = 0;
    for await (const chunk of readFromHub(source)) {
      if (file === manifest.weights) loaded += chunk.length;
      onDownload({ model, loaded, total: Math.max(source.size ?? 0, loaded + 1) });
      yield chunk;
    }
    if (loaded > 0) onDownload({ model, loaded, total: loaded });
  }
  await writeWhole(join(root, file), async (partial) => {
    await pipeline(chunks(), createWriteStream(partial, { flush: true }));
    const fault = await faultOf(partial, source);
    if (fault) throw new Error(`what ${new URL(source.url).origin} sent as ${file} ${fault}`);
  });
}

async function convert(manifest: Manifest, root: string): Promise<void> {
  const { checkpointToOnnx } = await import('./convert/checkpoint-to-onnx.ts');
  const config = JSON.parse(await readFile(join(root, 'config.json'), 'utf8'));
  const onnx = checkpointToOnnx(await readFile(join(root, manifest.weights)), config, manifest.task);
  await writeWhole(join(root, CONVERTED), (partial) => pipeline([onnx], createWriteStream(partial, { flush: true })));
  const checksum = createHash('sha256').update(onnx).digest('hex');
  await writeWhole(join(root, CONVERTED_CHECKSUM), (partial) => writeFile(partial, checksum));
}

export async function downloadMissingFiles(location: ModelLocation, onDownload: OnDownload): Promise<void> {
  const { manifest } = location;
  const { root, onnx } = filesOf(location);
  for (const file of [...SMALL_FILES, ...(existsSync(join(root, onnx)) ? [] : [manifest.weights])]) {
    if (!existsSync(join(root, file))) await download(manifest, root, file, onDownload);
  }
}

/** Downloads a model and converts it, as far as that is still to do. */
export async function ensureModelFiles(location: ModelLocation, onDownload: OnDownload): Promise<ModelFiles> {
  await downloadMissingFiles(location, onDownload);
  const { root, onnx } = filesOf(location);
  if (!existsSync(join(root, onnx))) await convert(location.manifest, root);
  return { root, onnx };
}

/** Whether a file that is about to be loaded differs from its known checksum. Damaged weights may well load. */
export async function hasDamagedFile(location: ModelLocation): Promise<boolean> {
  const { root, onnx } = filesOf(location);
  if (root === location.folder) return false;
  const converted = await readFile(join(root, CONVERTED_CHECKSUM), 'utf8').catch(() => undefined);
  const checksums: Record<string, string | undefined> = {
    ...pinOf(location.manifest).checksums,
    [CONVERTED]: converted,
  };
  for (const file of [...SMALL_FILES, onnx]) {
    const [path, checksum] = [join(root, file), checksums[file]];
    if (checksum && existsSync(path) && (await faultOf(path, { checksum }))) return true;
  }
  return false;
}

/**
 * For a model that is damaged or failed to load: replaces the files that differ from the hub's, and converts it again.
 * A file stays until its replacement is verified. A model's own folder is the user's, and is left alone.
 */
export async function repairModelFiles(location: ModelLocation, onDownload: OnDownload): Promise<void> {
  const { manifest, folder } = location;
  const { root, onnx } = filesOf(location);
  if (root === folder) return;
  for (const file of [...SMALL_FILES, manifest.weights]) {
    const [path, checksum] = [join(root, file), pinOf(manifest).checksums[file]];
    const isDamaged =
      !existsSync(path) || (await faultOf(path, checksum ? { checksum } : await findOnHub(manifest, file)));
    if (isDamaged) await download(manifest, root, file, onDownload);
  }
  if (onnx === CONVERTED) await convert(manifest, root);
}
