export interface Weights {
  shape: number[];
  data: Float32Array;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** Looks tensors up in a safetensors file: a length, a JSON header, then the raw data. */
export function readSafetensors(file: Buffer): (name: string) => Weights {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header: Record<string, HeaderEntry> = JSON.parse(file.toString('utf8', 8, dataStart));
  return (name) => {
    // A checkpoint with a task head keeps its encoder under "bert.".
    const entry = header[name] ?? header[`bert.${name}`];
    if (entry?.dtype !== 'F32') throw new Error(`the checkpoint has no float32 tensor ${name}`);
    const [start, end] = entry.data_offsets.map((offset) => file.byteOffset + dataStart + offset);
    return { shape: entry.shape, data: new Float32Array(file.buffer.slice(Number(start), end)) };
  };
}
