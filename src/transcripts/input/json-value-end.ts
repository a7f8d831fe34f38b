import { MAX_DEPTH, TOO_DEEP } from './json.ts';

const byteOf = (character: string): number => character.charCodeAt(0);
const QUOTE = byteOf('"');
const BACKSLASH = byteOf('\\');
export const SPACE = byteOf(' ');
const COMMA = byteOf(',');
const COLON = byteOf(':');
const OPEN_OBJECT = byteOf('{');
const CLOSE_OBJECT = byteOf('}');
const OPEN_ARRAY = byteOf('[');
const CLOSE_ARRAY = byteOf(']');

export const DAMAGED = 'is not valid JSON';

/** Finds where one value ends. It checks just enough grammar to notice a lost quote or bracket early. */
export class ValueEnd {
  done = false;
  damage: string | undefined;
  readonly #closers: number[] = [];
  #inString = false;
  #escaped = false;
  #previous = 0;

  /** Returns how many bytes of the chunk belong to the value. */
  scan(chunk: Uint8Array): number {
    const closers = this.#closers;
    for (let index = 0; index < chunk.length; index++) {
      if (this.#inString) {
        index = this.#skipString(chunk, index);
        if (!this.#inString && closers.length === 0) return this.#end(index + 1);
        continue;
      }
      const byte = chunk[index] as number;
      if (byte <= SPACE) continue;
      const closes = byte === CLOSE_OBJECT || byte === CLOSE_ARRAY;
      if (closers.length === 0 && (closes || byte === COMMA)) return this.#end(index);
      if (closes) {
        if (closers.pop() !== byte) return this.#end(index, DAMAGED);
        if (closers.length === 0) return this.#end(index + 1);
      } else if (this.#previous === QUOTE && byte !== COMMA && byte !== COLON) return this.#end(index, DAMAGED);
      else if (byte === QUOTE) this.#inString = true;
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (closers.at(-1) === CLOSE_OBJECT && this.#previous !== COLON) return this.#end(index, DAMAGED);
        if (closers.push(byte === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY) > MAX_DEPTH)
          return this.#end(index, TOO_DEEP);
      }
      this.#previous = byte;
    }
    return chunk.length;
  }

  #skipString(chunk: Uint8Array, start: number): number {
    let index = this.#escaped ? start + 1 : start;
    while (index < chunk.length && chunk[index] !== QUOTE) index += chunk[index] === BACKSLASH ? 2 : 1;
    this.#escaped = index > chunk.length;
    this.#inString = index >= chunk.length;
    return index;
  }

  #end(length: number, damage?: string): number {
    this.done = true;
    this.damage = damage;
    return length;
  }
}
