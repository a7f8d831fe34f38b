import type { Weights } from './safetensors.ts';

/** Int8, with a scale for each row. `transposed` turns PyTorch's [out, in] into ONNX's [in, out]. */
export function quantise({ shape, data }: Weights, range: number, transposed: boolean): [Int8Array, Float32Array] {
  const [rows = 0, width = 0] = shape;
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const weights = data.subarray(row * width, (row + 1) * width);
    let largest = Number.MIN_VALUE;
    for (let column = 0; column < width; column++) largest = Math.max(largest, Math.abs(weights[column] as number));
    scales[row] = largest / range;
    for (let column = 0; column < width; column++) {
      const value = Math.floor(((weights[column] as number) / largest) * range + 0.5);
      values[transposed ? column * rows + row : row * width + column] = value;
    }
  }
  return [values, scales];
}
