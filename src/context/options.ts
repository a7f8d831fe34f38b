import { z } from 'zod';
import { Problem } from '../support/problem.ts';
import { formatNames } from './formats/format.ts';
import { customModelSchema } from './models/custom-model.ts';
import { settingChangesSchema } from './settings.ts';

export const contextWindowSchema = z.int().min(1).max(100_000_000);

const optionsSchema = z.object({
  format: z.enum(formatNames),
  model: z.string().optional(),
  contextWindow: contextWindowSchema.optional(),
  models: z.array(customModelSchema).optional(),
  settings: settingChangesSchema.optional(),
  state: z.object({ version: z.literal(1, 'Expected a state that this version of Threadkeep gave') }).nullish(),
});

export function checkOptions(options: unknown): void {
  const { error } = optionsSchema.safeParse(options);
  if (error)
    throw new Problem(422, error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
}
