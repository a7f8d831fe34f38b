import { z } from 'zod';

export const spaceStatusSchema = z
  .object({
    space: z.string(),
    sessions: z.int(),
    messages: z.int(),
    summaries: z.int(),
    passages: z.object({ keywords: z.int(), vectors: z.int() }).describe('Rows in the index.'),
    backlog: z.object({ keywords: z.int(), vectors: z.int() }).describe('Messages and summaries that wait for it.'),
    advice: z
      .string()
      .optional()
      .describe('Suggests the multilingual model when the present one cannot read much of the space.'),
  })
  .meta({ id: 'SpaceStatus' });

const replicationSchema = z
  .object({
    role: z.enum(['writer', 'reader']),
    publishedAt: z.string().describe('When the writer published the newest change that this node knows of.'),
    staleSeconds: z.number().describe('How long ago this node and the store were last known to agree.'),
  })
  .meta({ id: 'Replication' });

export const statusSchema = z
  .object({
    version: z.string(),
    model: z.string().describe('The embedding model.'),
    errors: z.array(z.string()).describe('Why indexing or replication is held up.'),
    warnings: z
      .array(z.string())
      .optional()
      .describe('Workers that are stuck or were replaced lately, and models that queries go without.'),
    replication: replicationSchema.optional().describe('Only with an index in an object store.'),
    spaces: z.array(spaceStatusSchema),
  })
  .meta({ id: 'Status' });

export type SpaceStatus = z.infer<typeof spaceStatusSchema>;
export type Status = z.infer<typeof statusSchema>;
