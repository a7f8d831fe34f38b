// Our .npmrc and overrides don't reach an install of the packed package, so three dependencies travel inside it
// (`bundleDependencies`) with trimmed manifests. Their code is unchanged. `--restore` undoes this after packing.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

const TRIMS = {
  // Its install script downloads CUDA files, and fails where it can't. Two dependencies serve only that script.
  'onnxruntime-node': ({ scripts, dependencies }) => {
    delete scripts.postinstall;
    delete dependencies['adm-zip'];
    delete dependencies['global-agent'];
  },
  // Its Node build doesn't import onnxruntime-web. We depend on sharp ourselves, so each platform gets its own binary.
  '@huggingface/transformers': ({ dependencies }) => {
    delete dependencies['onnxruntime-web'];
    delete dependencies.sharp;
  },
  // It would bring a second ONNX runtime and `openai`. We depend on its native packages and on Arrow ourselves.
  '@lancedb/lancedb': (manifest) => {
    delete manifest.optionalDependencies;
    delete manifest.peerDependencies;
    delete manifest.peerDependenciesMeta;
  },
};

for (const [name, trim] of Object.entries(TRIMS)) {
  const path = `node_modules/${name}/package.json`;
  // npm never packs a file that ends in .orig.
  const original = `${path}.orig`;
  if (existsSync(original)) renameSync(original, path);
  if (process.argv.includes('--restore')) continue;
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  trim(manifest);
  renameSync(path, original);
  writeFileSync(path, JSON.stringify(manifest, null, 2));
}
