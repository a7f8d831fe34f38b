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
