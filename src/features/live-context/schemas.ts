import { z } from 'zod';
import { formatNames } from '../../context/formats/format.ts';
import { costSchema } from '../../context/models/cost.ts';
import { contextWindowSchema } from '../../context/options.ts';
import { settingChangesSchema } from '../../context/settings.ts';
import { droppedKinds } from '../../context/summary/types.ts';
import type { Compaction, ContextUsage } from '../../context/types.ts';
import { idSchema, timeSchema } from '../../store/schemas.ts';
import { limits } from '../../support/limits.ts';

export const formatSchema = z.enum(formatNames);
const tokens = z.int().nonnegative();
const settingsSchema = settingChangesSchema.required().meta({ id: 'ContextSettings' });

const pinSchema = z
  .union([z.strictObject({ text: z.string().min(1).max(limits.pinLength) }), z.strictObject({ messageId: idSchema })], {
    error: 'Expected {"text": …} or {"messageId": …}',
  })
  .meta({ id: 'Pin', description: 'Text, or a message, that every compaction keeps word for word.' });
const pinListSchema = z.array(pinSchema).max(limits.pins);
export const pinsInputSchema = z.strictObject({ pins: pinListSchema });

const windowShape = {
  model: idSchema.optional().describe("Chooses the tokenizer and the window. Absent: the session's last."),
  contextWindow: contextWindowSchema.optional().describe('In tokens. It wins over the model list.'),
};

export const contextInputSchema = z
  .object({
    format: formatSchema,
    messages: z.array(z.unknown()).max(limits.messagesPerRequest).describe('The whole history, in that format.'),
    system: z.unknown().optional().describe('A system prompt that is kept apart from the messages.'),
    tools: z.unknown().optional().describe('The tool definitions. They are only counted.'),
    ...windowShape,
    settings: settingChangesSchema.optional().describe('They stay with the session.'),
    pins: pinListSchema.optional().describe("They replace the session's pins."),
    injectedFiles: z
      .array(z.object({ label: z.string().min(1).max(200), text: z.string().min(1) }))
      .max(limits.injectedFiles)
      .optional()
      .describe('Parts of the system prompt or of the messages, to be counted under a label of their own.'),
    maxOutputTokens: tokens.optional().describe('That much is kept free, if it is more than `reserveTokens`.'),
    reportedUsage: z
      .looseObject({})
      .nullish()
      .describe("The provider's own usage object, for the list that was returned last."),
  })
  .meta({ id: 'ContextInput' });

const usageSchema = z
  .object({
    tokens,
    window: tokens,
    percent: z.number(),
    breakdown: z
      .object({
        system: tokens,
        injected: tokens,
        tools: tokens,
        summary: tokens,
        history: tokens,
        toolResults: tokens,
        reminders: tokens.optional().describe('What the proxy recalled and added, if anything.'),
      })
      .describe('It adds up to `tokens`.'),
    injectedFiles: z.array(z.object({ label: z.string(), tokens })),
    corrected: z.boolean().describe('The counts were corrected by what the provider reported.'),
  })
  .meta({ id: 'ContextUsage' }) satisfies z.ZodType<ContextUsage>;

const findingSchema = z
  .object({
    text: z.string(),
    reason: z.string().optional(),
    evidence: z.array(z.object({ messageId: z.string(), quote: z.string() })),
  })
  .meta({ id: 'Finding', description: 'A claim of the summariser that the originals contradict.' });

const compactionAuditSchema = z
  .object({
    checks: z.array(z.string()).describe("The checks that were made on the summariser's new text."),
    claims: z.int().describe('How many claims were checked.'),
    complete: z.boolean().describe("False when some of a summariser's text did not get every check."),
    retried: z.array(findingSchema).describe('Claims of a first draft, which was then written again.'),
    removed: z.array(findingSchema),
    putBack: z
      .array(z.object({ text: z.string(), messageId: z.string() }))
      .describe('Instructions that had no room at first.'),
  })
  .meta({ id: 'CompactionAudit' });

const compactionSchema = z
  .object({
    id: z.string().describe("Also the id of its summary among the session's."),
    summary: z.string().describe('All that the model is shown in place of the covered messages.'),
    coveredMessages: z.int(),
    firstMessageId: z.string(),
    lastMessageId: z.string(),
    trigger: z.enum(['auto', 'manual', 'overflow']),
    writtenBy: z.enum(['model', 'extractive']),
    failure: z.string().optional().describe("Why the summariser's text was not used."),
    dropped: z
      .array(
        z.object({
          kind: z.enum(droppedKinds),
          text: z.string(),
          messageId: z.string().optional(),
        }),
      )
      .describe('What should have been kept word for word, and had no room.'),
    audit: compactionAuditSchema,
    corrected: z.boolean().optional().describe("`summary` is a person's correction."),
    tokensBefore: tokens,
    tokensAfter: tokens,
    createdAt: timeSchema,
  })
  .meta({ id: 'Compaction' }) satisfies z.ZodType<Compaction>;

export const contextResultSchema = z
  .object({
    messages: z.array(z.unknown()).describe('What to send to the model.'),
    system: z.unknown().optional(),
    usage: usageSchema,
    compaction: z.union([compactionSchema, z.null()]).describe('The one in force.'),
    compacted: z.boolean().describe('This call made it.'),
    settings: settingsSchema,
    notices: z.array(z.string()),
  })
  .meta({ id: 'ContextResult' });

const activitySchema = z.enum(['idle', 'responding', 'awaiting-approval']);
export const activityInputSchema = z.strictObject({ activity: activitySchema });

export const contextStatusSchema = z
  .object({
    agent: z.string().optional().describe('The coding agent whose requests the proxy fits for this session.'),
    model: z.string().nullable(),
    usage: z.union([usageSchema, z.null()]).describe('As of the last context call, compaction or undo.'),
    wasRefused: z.literal(true).optional().describe('The last call got a 413, and `usage` is what it needed.'),
    isManaged: z.boolean().optional().describe("Threadkeep prepares this session's requests."),
    setsDefaults: z
      .literal(true)
      .optional()
      .describe("It is empty, so a change of its settings is also the space's default."),
    cost: costSchema,
    settings: settingsSchema,
    pins: pinListSchema,
    activity: activitySchema.describe('"Compact now" needs `idle`.'),
    compaction: z.union([compactionSchema, z.null()]).describe('The one in force.'),
    compactions: z.array(compactionSchema).describe('All that apply to the history, oldest first.'),
  })
  .meta({ id: 'ContextStatus' });

export const compactInputSchema = z
  .strictObject({
    instructions: z.string().max(limits.pinLength).optional().describe('What the summary should attend to.'),
    ...windowShape,
  })
  .meta({ id: 'CompactInput' });

export const undoInputSchema = z.strictObject({
  compactionId: idSchema.optional().describe('Undo this one and all after it. Absent: the one in force.'),
});

export type Activity = z.infer<typeof activitySchema>;
export type ContextInput = z.infer<typeof contextInputSchema>;
export type ContextStatus = z.infer<typeof contextStatusSchema>;
export type UndoInput = z.infer<typeof undoInputSchema>;
export type CompactInput = z.infer<typeof compactInputSchema>;
