import type { Manifest } from './manifest.ts';

interface Pin {
  revision: string;
  /** By file, as the hub names them: the SHA-256 of a large file, or the Git object id of a small one. */
  checksums: Record<string, string>;
}

/** What the built-in models were measured with, by hub id. */
const PINS: Record<string, Pin> = {
  'Xenova/all-MiniLM-L6-v2': {
    revision: '751bff37182d3f1213fa05d7196b954e230abad9',
    checksums: {
      'config.json': '72147e4ff4426ebedbfa2146c4a0999def51a313',
      'tokenizer.json': 'c17ed520ed8438736732a54957a69306b8822215',
      'tokenizer_config.json': '37fca74771bc76a8e01178ce3a6055a0995f8093',
      'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  },
  'intfloat/e5-small-v2': {
    revision: 'ffb93f3bd4047442299a41ebb6fa998a38507c52',
    checksums: {
      'config.json': 'c5aba64a4d8f4c631ef0beddc89704232d2e649d',
      'tokenizer.json': '688882a79f44442ddc1f60d70334a7ff5df0fb47',
      'tokenizer_config.json': '8046d4d4aff4529a10e0ad47043bdabd6304fb58',
      'model.safetensors': '45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1',
    },
  },
  'cross-encoder/ms-marco-MiniLM-L6-v2': {
    revision: '233902d25c440f23af6f7d6e94d2946bac0bee0a',
    checksums: {
      'config.json': '88bc4f74b33a2073abc9a66cb532b889448ac3ed',
      'tokenizer.json': '688882a79f44442ddc1f60d70334a7ff5df0fb47',
      'tokenizer_config.json': 'a2435fedfac32b9ad70f052d4f84007730cd3109',
      'model.safetensors': '821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae',
    },
  },
  'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2': {
    revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    checksums: {
      'config.json': 'c06d5b49495f044e6380e68a60538be17a6bd5d1',
      'tokenizer.json': '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
      'tokenizer_config.json': '3c1b565ae10a15a1d0c31096f834af2fd9359e91',
      'model.safetensors': 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
    },
  },
  'MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli': {
    revision: '6f5cf0a2b59cabb106aca4c287eed12e357e90eb',
    checksums: {
      'config.json': 'f5ae94167b1efbea3338ba93860abddc9f0de5f3',
      'tokenizer.json': 'f9bbf3fa0b51e2c1d9c2bf284e3de29c542720c7',
      'tokenizer_config.json': '13d6406af565bd9e59dd649afd4c2b48bddb6a4c',
      'model.safetensors': '06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707',
    },
  },
  'cross-encoder/nli-deberta-v3-xsmall': {
    revision: 'a150876415327c80daeff35ca6f68f5ed8cf5c24',
    checksums: {
      'config.json': '855bc825dc75ef9bc0a33ca9619d2870531d4274',
      'tokenizer.json': '12cc2e86bad0e731393847b017b32a7405ebd4f8',
      'tokenizer_config.json': '734481711f0d172bd376a6d06c545286d58d8159',
      'model.safetensors': '4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9',
    },
  },
};

/** A manifest that names a revision has no checksums but the hub's. */
export function pinOf({ hubId, revision }: Manifest): Pin {
  return (revision === undefined && PINS[hubId]) || { revision: revision ?? 'main', checksums: {} };
}
