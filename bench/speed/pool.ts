import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buildOnce } from './build-once.ts';
import { loadEmbed } from './product-internals.ts';
import { POOL_FILE } from './vectors.ts';
import type { Workload } from './workload.ts';

export function embedPool({ folder, model, passages }: Workload): Promise<void> {
  return buildOnce(join(folder, POOL_FILE), async (partial) => {
    const embed = await loadEmbed(model, availableParallelism());
    const texts = passages.map(({ sentences }) => sentences.join(' '));
    writeFileSync(partial, await embed(texts, 'passage'));
  });
}
