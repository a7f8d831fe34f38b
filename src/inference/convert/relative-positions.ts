import type { Checkpoint, Weights } from './safetensors.ts';

/**
 * DeBERTa's row of relative embeddings for each distance from `-reach` to `reach`.
 * Near distances have a row each, and far ones share rows on a logarithmic scale.
 */
export function rowsByDistance(buckets: number, reach: number): Int32Array {
  const near = buckets / 2;
  return Int32Array.from({ length: 2 * reach + 1 }, (_, index) => {
    const distance = Math.abs(index - reach);
    const far = near + Math.ceil((Math.log(distance / near) / Math.log(reach / near)) * (near - 1));
    return buckets + Math.sign(index - reach) * (distance <= near ? distance : far);
  });
}

/** The relative embeddings after their layer normalisation. */
export function relativeEmbeddings(weights: Checkpoint, epsilon: number): Weights {
  const { shape, data } = weights('encoder.rel_embeddings.weight');
  const gain = weights('encoder.LayerNorm.weight').data;
  const shift = weights('encoder.LayerNorm.bias').data;
  for (let start = 0; start < data.length; start += gain.length) {
    const row = data.subarray(start, start + gain.length);
    const mean = row.reduce((sum, value) => sum + value, 0) / row.length;
    const spread = Math.sqrt(row.reduce((sum, value) => sum + (value - mean) ** 2, 0) / row.length + epsilon);
    row.set(row.map((value, d) => ((value - mean) / spread) * Number(gain[d]) + Number(shift[d])));
  }
  return { shape, data };
}

/** Puts the embeddings through a linear layer, as [head, row, width of a head]. No input changes the result. */
export function projectByHead({ shape, data }: Weights, weights: Checkpoint, name: string, heads: number): Weights {
  const [rows = 0, width = 0] = shape;
  const matrix = weights(`${name}.weight`).data;
  const bias = weights(`${name}.bias`).data;
  const headWidth = bias.length / heads;
  const projected = new Float32Array(rows * bias.length);
  for (let unit = 0; unit < bias.length; unit++) {
    const factors = matrix.subarray(unit * width, (unit + 1) * width);
    const first = Math.floor(unit / headWidth) * rows * headWidth + (unit % headWidth);
    for (let row = 0; row < rows; row++) {
      let sum = bias[unit] as number;
      for (let d = 0, at = row * width; d < width; d++, at++) sum += (factors[d] as number) * (data[at] as number);
      projected[first + row * headWidth] = sum;
    }
  }
  return { shape: [heads, rows, headWidth], data: projected };
}
