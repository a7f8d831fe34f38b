import { z } from 'zod';
import { costSchema } from '../../context/models/cost.ts';
import {
  basedOnSchema,
  contentSchema,
  idSchema,
  nextCursorSchema,
  pagingShape,
  timeIsGuessSchema,
  timeSchema,
  timeZoneSchema,
} from '../../store/schemas.ts';
import { limits } from '../../support/limits.ts';
import { roles, sources } from '../../transcripts/types.ts';
import { digestSchema } from '../digests/schemas.ts';

const tokens = z.int().nonnegative();
export const usageSchema = z
  .object({
    inputTokens: tokens.describe('The whole prompt, cache reads and writes included.'),
    outputTokens: tokens,
    cacheReadTokens: tokens.optional(),
    cacheWriteTokens: tokens.optional(),
  })
  .meta({ id: 'Usage' });

const messageInputSchema = z
  .object({
    id: idSchema.optional().describe('Unique in the session. Derived from the content when absent.'),
    role: z.enum([...roles, 'developer']).describe("OpenAI's `developer` is stored as `system`."),
    name: z.string().max(limits.idLength).nullish().describe('The speaker.'),
    content: contentSchema.nullish(),
    tool_calls: z.array(z.looseObject({})).nullish().describe("OpenAI's tool calls. They are stored as parts."),
    tool_call_id: idSchema.nullish().describe('The call that a `tool` message answers.'),
    createdAt: timeSchema
      .nullish()
      .describe('UTC if it has no offset. Absent: the time of the message before, or now.'),
    model: z.string().max(limits.idLength).nullish(),
    usage: usageSchema.nullish(),
  })
  .refine((message) => message.content != null || message.tool_calls != null, {
    path: ['content'],
    error: 'Expected a string or a list of parts',
  })
  .meta({ id: 'MessageInput' });

export const sessionInputSchema = z
  .object({
    messages: z.array(messageInputSchema).max(limits.messagesPerRequest),
    title: z.string().max(2000).optional(),
    project: z.string().max(4096).optional().describe('The folder that the agent worked in.'),
    gitBranch: z.string().max(limits.idLength).optional(),
  })
  .meta({ id: 'SessionInput' });

export const messageSchema = z
  .object({
    id: z.string(),
    role: z.enum(roles).nullable().describe('Null for a section of a note.'),
    name: z.string().optional(),
    content: contentSchema,
    createdAt: timeSchema,
    timeIsGuess: timeIsGuessSchema,
    model: z.string().optional(),
    usage: usageSchema.optional(),
    superseded: z.literal(true).optional().describe('It was edited, regenerated or rewound.'),
  })
  .meta({ id: 'Message' });

export const summaryInputSchema = z
  .strictObject({
    id: idSchema.optional().describe('Derived from the other fields when absent.'),
    text: z.string().min(1),
    firstMessageId: idSchema.optional().describe("The first message it covers. Absent: the session's first."),
    lastMessageId: idSchema.optional().describe("The last message it covers. Absent: the session's last."),
    createdAt: timeSchema.optional(),
  })
  .meta({ id: 'SummaryInput' });

export const summarySchema = z
  .object({
    id: z.string(),
    text: z.string().describe('Empty for an imported compaction whose summary is encrypted.'),
    firstMessageId: z.string().nullable(),
    lastMessageId: z.string().nullable(),
    createdAt: timeSchema,
    correctedAt: timeSchema.optional().describe('Present when `text` is a correction.'),
    versions: z
      .array(z.object({ text: z.string(), createdAt: timeSchema }))
      .optional()
      .describe('Of a corrected summary that is read by itself: as it was written, then each correction.'),
  })
  .meta({ id: 'Summary' });

export const summaryCorrectionSchema = z
  .strictObject({
    text: z.string().regex(/\S/, 'Expected some text').describe('The whole summary, as it should read.'),
    basedOn: basedOnSchema.optional(),
  })
  .meta({ id: 'SummaryCorrection' });

const sessionInfoSchema = z.object({
  id: z.string(),
  source: z.enum(sources),
  title: z.string().nullable(),
  project: z.string().nullable(),
  gitBranch: z.string().nullable(),
  parentId: z.string().nullable().describe('The session that it forked from, or that started this subagent.'),
  createdAt: timeSchema,
  updatedAt: timeSchema.describe('The time of its newest message.'),
  messageCount: z.int(),
});

const parentIsMissing = z
  .literal(true)
  .optional()
  .describe('The space does not hold the session that `parentId` names.');

export const messagePageSchema = z
  .object({ messages: z.array(messageSchema), nextCursor: nextCursorSchema })
  .meta({ id: 'MessagePage' });

export const sessionSchema = z
  .object({
    ...sessionInfoSchema.shape,
    parentIsMissing,
    derivedTitle: z.string().optional().describe('Where `title` is null: the one that lists show.'),
    cost: costSchema.optional().describe('On the first page.'),
    summaries: z.array(summarySchema),
    ...messagePageSchema.shape,
  })
  .meta({ id: 'Session' });

export const appendResultSchema = z
  .object({ ...sessionInfoSchema.shape, added: z.int(), messageIds: z.array(z.string()) })
  .meta({ id: 'AppendResult' });

export const listedSessionSchema = z
  .object({
    ...sessionInfoSchema.shape,
    title: z.string().describe('As the user or the log gave it, or else made from the first request.'),
    titleIsDerived: z.literal(true).optional().describe('Nobody gave the title, so it follows the messages.'),
    parentIsMissing,
    digest: digestSchema.optional(),
  })
  .meta({ id: 'SessionInfo' });

export const sessionListSchema = z
  .object({ sessions: z.array(listedSessionSchema), nextCursor: nextCursorSchema })
  .meta({ id: 'SessionList' });

export const pageQuerySchema = z.object(pagingShape(500));

export const sessionQuerySchema = pageQuerySchema.extend({
  from: idSchema.optional().describe('Start at the message with this id.'),
  superseded: z.stringbool().optional().describe('Also list messages that were edited, regenerated or rewound.'),
});

export const sessionListQuerySchema = z.object({
  ...pagingShape(100),
  project: z.string().min(1).optional(),
  source: z.enum(sources).optional(),
  since: timeSchema.optional().describe('It has a message from this time on.'),
  until: timeSchema.optional().describe('It has a message up to this time. A date alone includes that whole day.'),
  timeZone: timeZoneSchema.optional().describe("For a time without an offset. Absent: the service's."),
  branch: z.string().min(1).max(limits.idLength).optional().describe('It was on this branch, or committed to it.'),
  q: z.string().trim().max(200).optional().describe('Words that are all in its title, branch or digest.'),
  digests: z.stringbool().optional().describe('`false` leaves the digests out, which is faster.'),
});

export const idsSchema = z.object({
  sessionId: idSchema,
  id: idSchema.optional().describe('A message or summary of that session.'),
});

export type MessageInput = z.infer<typeof messageInputSchema>;
export type SessionInput = z.infer<typeof sessionInputSchema>;
export type SummaryInput = z.infer<typeof summaryInputSchema>;
export type Message = z.infer<typeof messageSchema>;
export type Summary = z.infer<typeof summarySchema>;
export type SummaryCorrection = z.infer<typeof summaryCorrectionSchema>;
export type SessionInfo = z.infer<typeof sessionInfoSchema>;
export type ListedSession = z.infer<typeof listedSessionSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type MessagePage = z.infer<typeof messagePageSchema>;
export type AppendResult = z.infer<typeof appendResultSchema>;
export type SessionList = z.infer<typeof sessionListSchema>;
export type PageQuery = z.infer<typeof pageQuerySchema>;
export type SessionQuery = z.infer<typeof sessionQuerySchema>;
export type SessionListQuery = z.infer<typeof sessionListQuerySchema>;
export type Ids = z.infer<typeof idsSchema>;
