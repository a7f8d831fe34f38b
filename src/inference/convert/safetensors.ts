export interface Weights {
  shape: number[];
  data: Float32Array;
}

export type Checkpoint = (name: string) => Weights;

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** Every float16 by its bits: a sign, five of exponent and ten of fraction. Node 20 has no Float16Array. */
const HALVES = Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
});

function widen(halves: Uint16Array): Float32Array {
  const data = new Float32Array(halves.length);
  for (let index = 0; index < data.length; index++) data[index] = HALVES[halves[index] as number] as number;
  return data;
}

/**
 * Looks tensors up in a safetensors file: a length, a JSON header, then the raw data.
 * A checkpoint with a task head keeps its encoder under `prefix`.
 */
export function readSafetensors(file: Buffer, prefix: string): Checkpoint {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header: Record<string, HeaderEntry> = JSON.parse(file.toString('utf8', 8, dataStart));
  return (name) => {
    const entry = header[name] ?? header[`${prefix}.${name}`];
    if (entry?.dtype !== 'F32' && entry?.dtype !== 'F16') {
      throw new Error(`the checkpoint has no float32 or float16 tensor ${name}`);
    }
    if (dataStart + entry.data_offsets[1] > file.length) throw new Error('the checkpoint is cut off');
    const [start, end] = entry.data_offsets.map((offset) => file.byteOffset + dataStart + offset);
    const bytes = file.buffer.slice(Number(start), end);
    return {
      shape: entry.shape,
      data: entry.dtype === 'F32' ? new Float32Array(bytes) : widen(new Uint16Array(bytes)),
    };
  };
}
