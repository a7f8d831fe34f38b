import { z } from 'zod';
import {
  basedOnSchema,
  idSchema,
  nextCursorSchema,
  pagingShape,
  projectSchema,
  timeSchema,
} from '../../store/schemas.ts';

export const MAX_CHECKPOINT_LENGTH = 1_000_000;

const prose = z.string().max(MAX_CHECKPOINT_LENGTH);
const items = z.array(prose).max(10_000);

const fieldsSchema = z.object({
  doing: prose,
  next: items,
  constraints: items,
  openCalls: items.describe('Judgement calls that are still open.'),
  done: items,
  notes: prose.describe('Anything else, such as the sections of a file that fit no other field.'),
});

export const checkpointInputSchema = z
  .strictObject({
    ...fieldsSchema.partial().shape,
    markdown: prose.optional().describe('The text of a file, in place of the fields above.'),
    sessionId: idSchema.optional().describe('The session that the work is in. Deleting it deletes this version.'),
    project: projectSchema.nullish().describe("Null: none. Absent: the session's, or that of the version before."),
    basedOn: basedOnSchema.optional(),
    onlyIfNew: z.boolean().optional().describe('Refuse with 409 if the name is in use.'),
  })
  .meta({ id: 'CheckpointInput' });

export const checkpointSchema = z
  .object({
    name: z.string(),
    ...fieldsSchema.shape,
    markdown: z.string().describe('As it was given, or written from the fields.'),
    sessionId: z.string().nullable(),
    messageId: z.string().nullable().describe("The session's last message at the time."),
    project: z.string().nullable(),
    automatic: z.boolean().describe("Derived before a compaction, under the session's id."),
    createdAt: timeSchema,
  })
  .meta({ id: 'Checkpoint' });

export const checkpointListSchema = z
  .object({ checkpoints: z.array(checkpointSchema), nextCursor: nextCursorSchema })
  .meta({ id: 'CheckpointList' });

export const checkpointHistoryQuerySchema = z.object(pagingShape(50));
export const checkpointListQuerySchema = checkpointHistoryQuerySchema.extend({
  sessionId: idSchema.optional(),
  project: projectSchema.optional(),
});

export type CheckpointFields = z.infer<typeof fieldsSchema>;
export type CheckpointInput = z.infer<typeof checkpointInputSchema>;
export type Checkpoint = z.infer<typeof checkpointSchema>;
export type CheckpointList = z.infer<typeof checkpointListSchema>;
export type CheckpointHistoryQuery = z.infer<typeof checkpointHistoryQuerySchema>;
export type CheckpointListQuery = z.infer<typeof checkpointListQuerySchema>;
