import type { Manifest } from '../manifest.ts';
import { bertConfig, bertToOnnx } from './bert-to-onnx.ts';
import { debertaConfig, debertaToOnnx } from './deberta-to-onnx.ts';
import { readSafetensors } from './safetensors.ts';

/**
 * Turns a checkpoint into an int8 ONNX model, with ONNX Runtime's fused operators.
 * So a model can come from its maker's own repository, and needs nobody's ONNX export.
 */
export function checkpointToOnnx(file: Buffer, config: unknown, task: Manifest['task']): Uint8Array {
  const output = task === 'embedding' ? 'last_hidden_state' : 'logits';
  const bert = bertConfig.safeParse(config).data;
  if (bert) return bertToOnnx(readSafetensors(file, 'bert'), bert, output);
  const deberta = debertaConfig.safeParse(config).data;
  if (deberta && output === 'logits') return debertaToOnnx(readSafetensors(file, 'deberta'), deberta);
  throw new Error('only BERT models and DeBERTa-v3 classifiers are converted; name an ONNX file in the manifest');
}
