import { z } from 'zod';

export const spaceStatusSchema = z
  .object({
    space: z.string(),
    sessions: z.int(),
    messages: z.int(),
    summaries: z.int(),
    passages: z.object({ keywords: z.int(), vectors: z.int() }).describe('Rows in the index.'),
    backlog: z.object({ keywords: z.int(), vectors: z.int() }).describe('Messages and summaries that wait for it.'),
  })
  .meta({ id: 'SpaceStatus' });

export const statusSchema = z
  .object({
    version: z.string(),
    model: z.string().describe('The embedding model.'),
    errors: z.array(z.string()).describe('Why indexing is held up. Empty when all is well.'),
    spaces: z.array(spaceStatusSchema),
  })
  .meta({ id: 'Status' });

export type SpaceStatus = z.infer<typeof spaceStatusSchema>;
export type Status = z.infer<typeof statusSchema>;
