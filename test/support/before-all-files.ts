import { execFileSync } from 'node:child_process';
import { readManifest } from '../../src/inference/manifest.ts';
import { ensureModelFiles } from '../../src/inference/model-files.ts';
import { modelDir } from './folders.ts';

export default async function beforeAllFiles() {
  // Child processes start from dist/, so it must match the sources before any test runs.
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
  // Recall does not wait for a download, and some tests run where none is possible. Tests fetch the other models themselves.
  for (const manifest of [
    readManifest('all-minilm-l6-v2', 'embedding'),
    readManifest('ms-marco-minilm-l6-v2', 'reranking'),
  ]) {
    await ensureModelFiles({ manifest, folder: modelDir }, () => {}).catch((error) =>
      console.warn(`Tests that need ${manifest.hubId} will fail: ${error.message}`),
    );
  }
}
