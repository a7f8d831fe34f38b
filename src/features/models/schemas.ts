import { z } from 'zod';
import { modelInfoSchema } from '../../context/models/catalogue.ts';
import { customModelSchema, priceSchema } from '../../context/models/custom-model.ts';
import { nextCursorSchema, pagingShape } from '../../store/schemas.ts';

export const modelListQuerySchema = z.object({
  ...pagingShape(2000),
  search: z.string().max(200).optional().describe('A part of the id, or a name by which requests ask for the model.'),
});

export const modelListSchema = z
  .object({ models: z.array(modelInfoSchema), nextCursor: nextCursorSchema })
  .meta({ id: 'ModelList' });

export const modelInputSchema = customModelSchema.extend({
  price: priceSchema.nullish().describe('Absent: the one that was saved before. Null: none of its own.'),
});

export type ModelInput = z.input<typeof modelInputSchema>;
export type ModelListQuery = z.infer<typeof modelListQuerySchema>;
export type ModelList = z.infer<typeof modelListSchema>;
