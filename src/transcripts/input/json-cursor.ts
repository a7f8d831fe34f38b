import { DAMAGED, SPACE, ValueEnd } from './json-value-end.ts';
import { MAX_LINE_BYTES } from './lines.ts';

/** Damage can show a few bytes into the next value, so the cursor steps back after it. */
const STEP_BACK_BYTES = 256;

/** Walks through JSON of any size and cuts out one value at a time, for `JSON.parse`. */
export class JsonCursor {
  /** How many bytes lie behind it. */
  offset = 0;
  readonly #chunks: AsyncIterator<Uint8Array>;
  #chunk: Uint8Array = new Uint8Array();
  #index = 0;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Moves to the next character that is no white space and passes the test, and returns it. */
  async peek(test: (character: string) => boolean = () => true): Promise<string | undefined> {
    while (this.#left > 0 || (await this.#fill())) {
      const byte = this.#chunk[this.#index] as number;
      if (byte > SPACE && test(String.fromCharCode(byte))) return String.fromCharCode(byte);
      this.#move(1);
    }
    return undefined;
  }

  async skip(bytes: number): Promise<void> {
    const target = this.offset + bytes;
    while (this.offset < target && (await this.#fill())) this.#move(Math.min(target - this.offset, this.#left));
  }

  /** Takes the value at the cursor. Of one longer than `maxBytes` only the start is returned. */
  async cut(maxBytes = MAX_LINE_BYTES): Promise<{ bytes: Buffer; damage?: string; tooLong: boolean }> {
    const end = new ValueEnd();
    const pieces: Uint8Array[] = [];
    const start = this.offset;
    while (!end.done && (this.#left > 0 || (await this.#fill()))) {
      const rest = this.#chunk.subarray(this.#index);
      const length = end.scan(rest);
      if (this.offset - start <= maxBytes) pieces.push(rest.subarray(0, length));
      this.#move(length);
    }
    const tooLong = this.offset - start > maxBytes;
    const bytes = Buffer.concat(tooLong ? pieces.slice(0, 1) : pieces);
    if (end.damage === DAMAGED && !tooLong) this.#stepBack(bytes.subarray(1).subarray(-STEP_BACK_BYTES));
    return { bytes, tooLong, damage: end.done ? end.damage : 'is cut off by the end of the file' };
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  get #left(): number {
    return this.#chunk.length - this.#index;
  }

  async #fill(): Promise<boolean> {
    while (this.#left === 0) {
      const next = await this.#chunks.next();
      if (next.done) return false;
      this.#chunk = next.value;
      this.#index = 0;
    }
    return true;
  }

  #move(bytes: number): void {
    this.#index += bytes;
    this.offset += bytes;
  }

  #stepBack(bytes: Uint8Array): void {
    if (bytes.length > this.#index) {
      this.#chunk = Buffer.concat([bytes, this.#chunk.subarray(this.#index)]);
      this.#index = bytes.length;
    }
    this.#move(-bytes.length);
  }
}
