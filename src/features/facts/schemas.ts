import { z } from 'zod';
import {
  basedOnSchema,
  idSchema,
  nextCursorSchema,
  pagingShape,
  projectSchema,
  timeSchema,
} from '../../store/schemas.ts';
import { limits } from '../../support/limits.ts';
import { factKinds, factScopes } from './tables.ts';

const words = z.string().trim().min(1, 'Expected some text').max(limits.pinLength);

const wordingShape = {
  text: words.describe('Kept word for word.'),
  reason: words.optional(),
  sessionId: idSchema.optional().describe('The session that it comes from. Deleting that deletes it.'),
  messageId: idSchema.optional().describe('The message of that session that says it.'),
};

export const factCorrectionSchema = z
  .strictObject({
    ...wordingShape,
    reason: words.nullish().describe('Null removes it, also when the text stays.'),
    basedOn: basedOnSchema.optional(),
  })
  .meta({ id: 'FactCorrection' });

export const factInputSchema = z
  .strictObject({
    ...wordingShape,
    kind: z
      .enum(factKinds)
      .optional()
      .describe('Absent: `general`, which never replaces the kind of a fact that exists.'),
    pinned: z.boolean().optional().describe('Every compaction and brief in its scope carries it.'),
    scope: z
      .enum(factScopes)
      .optional()
      .describe('Where it applies. Absent: `project` if one is given, else `session` with `corrects`, else `space`.'),
    project: projectSchema
      .optional()
      .describe("A project's path, a folder above it, or its name. Absent: the session's."),
    onlyIfNew: z.boolean().optional().describe('Refuse with 409 if these words are a fact in this scope already.'),
    corrects: z
      .strictObject({
        sessionId: idSchema,
        messageId: idSchema.optional(),
        summaryId: idSchema.optional(),
        quote: words
          .optional()
          .describe('The words of it that no longer hold. Absent: its sentence closest to `text`.'),
      })
      .refine(({ messageId, summaryId }) => !messageId !== !summaryId, 'Expected either messageId or summaryId')
      .optional()
      .describe('A message or summary that this fact makes outdated.'),
  })
  .meta({ id: 'FactInput' });

export const factChangesSchema = z
  .strictObject({
    kind: z.enum(factKinds).optional(),
    pinned: z.boolean().optional(),
    retired: z.boolean().optional().describe('It no longer holds. It leaves recall and keeps its history.'),
  })
  .meta({ id: 'FactChanges' });

const versionSchema = z
  .object({
    text: z.string(),
    reason: z.string().nullable(),
    sessionId: z.string().nullable(),
    messageId: z.string().nullable(),
    createdAt: timeSchema,
  })
  .meta({ id: 'FactVersion' });

export const factSchema = z
  .object({
    id: z.string(),
    kind: z.enum(factKinds),
    ...versionSchema.shape,
    scope: z.enum(factScopes),
    project: z.string().nullable(),
    pinned: z.boolean(),
    retiredAt: timeSchema.nullable(),
    versions: z.array(versionSchema).describe('Oldest first. The last is the current one.'),
    outdates: z
      .array(
        z.object({ kind: z.enum(['message', 'summary']), sessionId: z.string(), id: z.string(), quote: z.string() }),
      )
      .describe('Words that no longer hold because of it.'),
  })
  .meta({ id: 'Fact' });

export const factListSchema = z
  .object({ facts: z.array(factSchema), nextCursor: nextCursorSchema })
  .meta({ id: 'FactList' });

export const factListQuerySchema = z.object({
  ...pagingShape(100),
  kind: z.enum(factKinds).optional(),
  pinned: z.stringbool().optional(),
  retired: z.stringbool().optional().describe('List the retired ones in place of the others.'),
  sessionId: idSchema.optional().describe('Only those that apply in this session.'),
  project: projectSchema.optional().describe('Only those that apply in this project, or in one of its sessions.'),
});

export type FactInput = z.infer<typeof factInputSchema>;
export type FactCorrection = z.infer<typeof factCorrectionSchema>;
export type FactChanges = z.infer<typeof factChangesSchema>;
export type Fact = z.infer<typeof factSchema>;
export type FactList = z.infer<typeof factListSchema>;
export type FactListQuery = z.infer<typeof factListQuerySchema>;
