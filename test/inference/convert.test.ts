import { expect, test } from 'vitest';
import { loadEmbedder } from '../../src/inference/embedder.ts';
import { readManifest } from '../../src/inference/manifest.ts';
import { loadReranker } from '../../src/inference/reranker.ts';
import { modelDir } from '../support/service.ts';

const options = { folder: modelDir, threads: 2, onDownload: () => {} };

test('a converted checkpoint gives the vectors of an independent fp32 export, whatever the padding', async () => {
  const base = readManifest('all-minilm-l6-v2', 'embedding');
  const texts = ['Hi', 'The migration failed because the lock was never released.', 'A longer text. '.repeat(12)];
  const [exported, converted] = await Promise.all(
    [
      { weights: 'onnx/model.onnx' },
      { hubId: 'sentence-transformers/all-MiniLM-L6-v2', weights: 'model.safetensors' },
    ].map(async (source) => (await loadEmbedder({ ...options, manifest: { ...base, ...source } }))(texts, 'passage')),
  );
  for (const index of texts.keys()) {
    const cosine = exported
      .subarray(index * 384, (index + 1) * 384)
      .reduce((sum, x, d) => sum + x * converted[index * 384 + d], 0);
    expect(cosine).toBeGreaterThan(0.98);
  }
});

test('the converted reranker tells an answer from a passage that only shares its words', async () => {
  const rerank = await loadReranker({ ...options, manifest: readManifest('ms-marco-minilm-l6-v2', 'reranking') });
  const passages = ['The bakery is known for its rye.', 'The bakery opens at six every morning, even on holidays.'];
  const [related, answer] = await rerank('When does the bakery open?', passages);
  expect(answer).toBeGreaterThan(0);
  expect(related).toBeLessThan(0);
});
