import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { packagePath } from '../support/package-path.ts';
import { messageOf, Problem } from '../support/problem.ts';

const common = {
  hubId: z.string().regex(/^\w[\w.-]*\/\w[\w.-]*$/, 'Expected owner/name'),
  licence: z.string(),
  weights: z.string().regex(/^(\w[\w.-]*\/)*\w[\w.-]*\.(onnx|safetensors)$/, 'Expected an .onnx or .safetensors file'),
  maxTokens: z.int().positive(),
  multilingual: z.boolean().default(false),
  /** A commit, tag or branch on the hub. */
  revision: z
    .string()
    .regex(/^\w[\w.-]*$/, 'Expected a commit, tag or branch')
    .optional(),
};

const manifestSchema = z.discriminatedUnion('task', [
  z.strictObject({
    task: z.literal('embedding'),
    ...common,
    dimensions: z.int().positive(),
    pooling: z.enum(['mean', 'cls']),
    queryPrefix: z.string().default(''),
    passagePrefix: z.string().default(''),
    /** The model's usual cosine for unrelated texts, and for rewordings. They put all models on one scale. */
    similarity: z.strictObject({ unrelated: z.number(), same: z.number() }).default({ unrelated: 0.1, same: 0.85 }),
  }),
  z.strictObject({ task: z.literal('reranking'), ...common }),
  z.strictObject({ task: z.literal('entailment'), ...common }),
]);

export type Manifest = z.infer<typeof manifestSchema> & { name: string };
export type ManifestFor<Task extends Manifest['task']> = Extract<Manifest, { task: Task }>;

function readFile(path: string): Manifest {
  try {
    const json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    return { ...manifestSchema.parse(json), name: basename(path, '.json') };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Problem(422, `The model manifest ${path} cannot be used: ${cause}`);
  }
}

/** Reads a manifest by its name in `models/`, or by the path of a JSON file. */
export function readManifest<Task extends Manifest['task']>(nameOrPath: string, task: Task): ManifestFor<Task> {
  const fits = (manifest: Manifest): manifest is ManifestFor<Task> => manifest.task === task;
  const builtIn = readdirSync(packagePath('models')).map((file) => readFile(packagePath(`models/${file}`)));
  const manifest = nameOrPath.endsWith('.json')
    ? readFile(nameOrPath)
    : builtIn.find(({ name }) => name === nameOrPath.toLowerCase());
  if (manifest && fits(manifest)) return manifest;
  const names = builtIn.filter(fits).map(({ name }) => name);
  throw new Problem(422, `"${nameOrPath}" is no ${task} model. Use ${names.join(', ')}, or a manifest's path.`);
}
