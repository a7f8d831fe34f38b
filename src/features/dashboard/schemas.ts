import { z } from 'zod';
import { idSchema, nextCursorSchema, timeSchema } from '../../store/schemas.ts';
import { entryKinds, roles } from '../../transcripts/types.ts';
import { auditListSchema } from '../audits/schemas.ts';

// Only the dashboard reads these shapes, so they may change with any release.

export const outlineQuerySchema = z.object({ summaryId: idSchema.optional() });

/** Enough to lay out a long conversation, and to fetch any page of it. */
export const outlineSchema = z.object({
  ids: z.array(z.string()),
  pageSize: z.int(),
  /** One for each page. The first page has none. */
  cursors: z.array(z.string().nullable()),
  /** `after` is the index of the message above it, or -1. */
  dividers: z.array(z.object({ summaryId: z.string(), after: z.int(), covered: z.int() })),
  /** Runs of messages that were edited, regenerated or rewound, a page at most in each. */
  branches: z.array(z.object({ after: z.int(), ids: z.array(z.string()), cursor: z.string().nullable() })),
});

/** `at` counts the messages so far. */
const pointSchema = z.object({ at: z.int(), tokens: z.int(), messageId: z.string() });

export const tokenHistorySchema = z.object({
  model: z.string().nullable(),
  window: z.int().nullable(),
  basis: z.enum(['reported', 'counted']),
  tokens: z.int(),
  /** It adds up to `tokens`. `unlogged` is what the provider counted beyond the transcript. */
  breakdown: z.object({ unlogged: z.int(), summary: z.int(), history: z.int(), toolResults: z.int() }),
  points: z.array(pointSchema),
  compactions: z.array(z.object({ at: z.int(), summaryId: z.string() })),
});

const summaryInfoSchema = z.object({
  sessionId: z.string(),
  sessionTitle: z.string(),
  summaryId: z.string(),
  createdAt: timeSchema,
  /** Why it cannot be audited. */
  obstacle: z.string().optional(),
  audit: auditListSchema.shape.audits.element
    .pick({ faithful: true, counts: true })
    .extend({ unchecked: z.int(), isIncomplete: z.boolean() })
    .optional(),
});

export const summaryListSchema = z.object({ summaries: z.array(summaryInfoSchema), nextCursor: nextCursorSchema });

export const openingsQuerySchema = z.object({
  /** One a line. */
  ids: z.string().transform((ids) => ids.split('\n').slice(0, 100)),
});

export const openingsSchema = z.array(z.object({ id: z.string(), text: z.string() }));

const passageSchema = z.object({
  kind: z.enum(entryKinds),
  id: z.string(),
  sessionId: z.string().nullable(),
  sessionTitle: z.string().nullable(),
  role: z.enum(roles).nullable(),
  text: z.string(),
});

export const handoverListSchema = z.object({
  handovers: z.array(
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('reminder'), createdAt: timeSchema, passages: z.array(passageSchema) }),
      /** `text` is null after a deletion in the space. */
      z.object({ kind: z.literal('brief'), createdAt: timeSchema, tokens: z.int(), text: z.string().nullable() }),
    ]),
  ),
  total: z.int(),
});

export const viewerSchema = z.object({
  /** Null: every space. */
  spaces: z.array(z.string()).nullable(),
  readOnly: z.boolean(),
  /** The configured language model, which an audit may ask too. */
  judge: z.string().optional(),
  /** How to run the command against this service on its machine. Absent for a key with limits. */
  command: z.object({ program: z.array(z.string()), flags: z.array(z.string()), isWindows: z.boolean() }).optional(),
});

export const agentListSchema = z.array(
  z.object({
    name: z.string(),
    title: z.string(),
    state: z.enum(['connected', 'not-connected', 'outdated', 'broken']),
    detail: z.string().optional(),
    hasHooks: z.boolean(),
    hooksRanAt: timeSchema.nullable(),
    /** The space that it was set up with. Null if it is connected to another data folder or address. */
    space: z.string().nullable(),
    setupArgs: z.array(z.string()),
  }),
);

export type AgentList = z.infer<typeof agentListSchema>;
export type Handover = HandoverList['handovers'][number];
export type HandoverList = z.infer<typeof handoverListSchema>;
export type Viewer = z.infer<typeof viewerSchema>;
export type Openings = z.infer<typeof openingsSchema>;
export type Outline = z.infer<typeof outlineSchema>;
export type TokenPoint = z.infer<typeof pointSchema>;
export type TokenHistory = z.infer<typeof tokenHistorySchema>;
export type SummaryList = z.infer<typeof summaryListSchema>;
