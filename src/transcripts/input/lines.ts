import type { TranscriptFile } from './transcript-file.ts';

export const MAX_LINE_BYTES = 128 * 2 ** 20;
const LINE_FEED = 0x0a;

/** `at` is where it starts: in a file, the offset of its first byte. */
export type Line = { number: number; at: number } & ({ text: string; damage?: undefined } | { damage: string });

const utf8 = new TextDecoder('utf-8', { fatal: true });

function decodeLine(pieces: Uint8Array[], size: number, place: Pick<Line, 'number' | 'at'>, maxBytes: number): Line {
  if (size > maxBytes) return { ...place, damage: `is longer than ${maxBytes / 2 ** 20} MB` };
  try {
    const text = utf8.decode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
    return { ...place, text: text.endsWith('\r') ? text.slice(0, -1) : text };
  } catch {
    return { ...place, damage: 'is not UTF-8 text' };
  }
}

/** Splits on line feeds only: `readline` would also split on U+2028, which is legal inside a JSON string. */
export async function* readLines(file: Pick<TranscriptFile, 'open'>, maxBytes = MAX_LINE_BYTES): AsyncGenerator<Line> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  let number = 1;
  let at = 0;
  for await (const chunk of file.open()) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      pieces.push(chunk.subarray(start, end));
      yield decodeLine(pieces, size + end - start, { number: number++, at }, maxBytes);
      at += size + end - start + 1;
      pieces = [];
      size = 0;
      start = end + 1;
    }
    size += chunk.length - start;
    if (size <= maxBytes) pieces.push(chunk.subarray(start));
  }
  if (size > 0) yield decodeLine(pieces, size, { number, at }, maxBytes);
}
