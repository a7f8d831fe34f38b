import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { packagePath } from '../support/package-path.ts';
import { messageOf, Problem } from '../support/problem.ts';

const manifestSchema = z.strictObject({
  task: z.literal('embedding'),
  hubId: z.string().regex(/^[\w.-]+\/[\w.-]+$/, 'expected owner/name'),
  licence: z.string(),
  weights: z.string().endsWith('.onnx'),
  dimensions: z.int().positive(),
  maxTokens: z.int().positive(),
  pooling: z.enum(['mean', 'cls']),
  queryPrefix: z.string().default(''),
  passagePrefix: z.string().default(''),
});

export type Manifest = z.infer<typeof manifestSchema> & { name: string };

/** Reads a manifest by its name in `models/`, or by the path of a JSON file. */
export function readManifest(nameOrPath: string): Manifest {
  const isPath = nameOrPath.endsWith('.json');
  const builtIn = readdirSync(packagePath('models')).map((file) => basename(file, '.json'));
  if (!isPath && !builtIn.includes(nameOrPath)) {
    throw new Problem(422, `Unknown model "${nameOrPath}". Use one of ${builtIn.join(', ')}, or a manifest's path.`);
  }
  const path = isPath ? nameOrPath : packagePath(`models/${nameOrPath}.json`);
  try {
    return { ...manifestSchema.parse(JSON.parse(readFileSync(path, 'utf8'))), name: basename(path, '.json') };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Problem(422, `The model manifest ${path} cannot be used: ${cause}`);
  }
}
