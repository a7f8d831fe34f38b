import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg, randomNormal } from 'd3-random';
import type { MadeMessage } from './corpus.ts';
import type { Workload } from './workload.ts';

export const POOL_FILE = 'pool.f32';

/** The length of the noise, beside real vectors of length 1. */
const NOISE = 0.15;
/** Both are prime, so that messages take their noise from all over the table. */
const NOISE_TABLE = { starts: 1_000_003, stride: 7919 };

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let d = 0; d < a.length; d++) sum += (a[d] as number) * (b[d] as number);
  return sum;
}

/** Gives a message the mix of its sources' real vectors plus noise, so that neighbours are neither copies nor random. */
export function vectorMixer({ folder, passages }: Workload): {
  dimensions: number;
  vectorOf: (message: MadeMessage) => Float32Array;
} {
  const pool = new Float32Array(new Uint8Array(readFileSync(join(folder, POOL_FILE))).buffer);
  const dimensions = pool.length / passages.length;
  const normal = randomNormal.source(randomLcg(1))(0, NOISE / Math.sqrt(dimensions));
  const noise = Float32Array.from({ length: NOISE_TABLE.starts + dimensions }, normal);
  const vectorOf = ({ number, sources }: MadeMessage): Float32Array => {
    const start = (number * NOISE_TABLE.stride) % NOISE_TABLE.starts;
    const vector = noise.slice(start, start + dimensions);
    const total = sources.reduce((sum, { weight }) => sum + weight, 0);
    for (const { passage, weight } of sources) {
      const offset = passage * dimensions;
      const share = weight / total;
      for (let d = 0; d < dimensions; d++) vector[d] = (vector[d] as number) + share * (pool[offset + d] as number);
    }
    const length = Math.sqrt(dot(vector, vector));
    for (let d = 0; d < dimensions; d++) vector[d] = (vector[d] as number) / length;
    return vector;
  };
  return { dimensions, vectorOf };
}
