import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import type { TranscriptFile } from '../../transcripts/input/transcript-file.ts';
import { damaged } from './damaged.ts';
import type { CountUnpacked } from './unpack-limit.ts';

export type Compression = 'gzip' | 'zstd';
type Bytes = AsyncIterable<Uint8Array>;

/** fzstd unpacks all it is given at once, and four bytes can stand for 128 KB. */
const ZSTD_STEP_BYTES = 1024;

async function* unzstd(packed: Bytes): Bytes {
  const blocks: Uint8Array[] = [];
  const decoder = new Decompress((block) => blocks.push(block));
  for await (const chunk of packed) {
    for (let start = 0; start < chunk.length; start += ZSTD_STEP_BYTES) {
      decoder.push(chunk.subarray(start, start + ZSTD_STEP_BYTES));
      yield* blocks.splice(0);
    }
  }
  decoder.push(new Uint8Array(), true);
  yield* blocks;
}

function gunzip(packed: Bytes): Bytes {
  // Errors reach whoever iterates the last stream.
  return pipeline(packed, createGunzip({ chunkSize: 2 ** 16 }), () => {});
}

/** The file inside a compressed one, under the name it had before it was compressed. */
export function decompressed(file: TranscriptFile, compression: Compression, count: CountUnpacked): TranscriptFile {
  let counted = 0;
  return {
    name: file.name.replace(/\.(?:gz|zst)$/i, ''),
    timeZone: file.timeZone,
    async *open(): Bytes {
      let position = 0;
      try {
        for await (const chunk of (compression === 'gzip' ? gunzip : unzstd)(file.open())) {
          position += chunk.length;
          // A second pass over the same bytes is not counted again.
          const fresh = Math.max(0, position - counted);
          counted += fresh;
          count(fresh);
          yield chunk;
        }
      } catch (error) {
        throw damaged(`${compression} file`, error);
      }
    },
  };
}
