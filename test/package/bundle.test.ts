import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const manifestOf = (folder: string) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
const ours = manifestOf('.');

// scripts/trim-bundle.js removes these from the bundled manifests, so an upgrade must change ours too.
test('we depend on the native packages of the LanceDB that we bundle', () => {
  const { optionalDependencies } = manifestOf('node_modules/@lancedb/lancedb');
  const native = Object.entries(optionalDependencies).filter(([name]) => name.startsWith('@lancedb/'));
  expect(ours.optionalDependencies).toEqual(Object.fromEntries(native));
});

test.each(['onnxruntime-node', 'sharp'])('we depend on the %s that transformers.js asks for', (name) => {
  expect(ours.dependencies[name]).toBe(manifestOf('node_modules/@huggingface/transformers').dependencies[name]);
});
