import { z } from 'zod';
import { idSchema, projectSchema } from '../../store/schemas.ts';
import { limits } from '../../support/limits.ts';
import { roles } from '../../transcripts/types.ts';
import { checkpointSchema } from '../checkpoints/schemas.ts';

export const briefRequestSchema = z
  .strictObject({
    question: z.string().max(limits.queryLength).optional().describe('What the history should bear on.'),
    maxTokens: z.int().min(200).max(200_000).default(2000).describe('Bounds `text`, in o200k_base tokens.'),
    maxCharacters: z.int().min(800).optional().describe('Bounds `text` as well.'),
  })
  .meta({ id: 'BriefRequest' });

export const resumeRequestSchema = z
  .strictObject({
    name: idSchema.optional().describe("A checkpoint's name."),
    sessionId: idSchema.optional(),
    project: projectSchema.optional().describe("A project's path, a folder above it, or its name."),
    continuing: z
      .enum(['compacted', 'resumed'])
      .optional()
      .describe('With `sessionId`: the reader is that session itself, so what its model still has is left out.'),
    forSession: idSchema
      .optional()
      .describe('The session whose agent gets the brief, stored or not. Its page in the dashboard shows it.'),
    ...briefRequestSchema.shape,
  })
  .meta({ id: 'ResumeRequest', description: 'With no name, session or project: the latest work.' });

export const briefSections = [
  'doing',
  'next',
  'constraints',
  'openCalls',
  'done',
  'notes',
  'instructions',
  'facts',
  'voice',
  'earlier',
  'summary',
  'history',
  'recent',
] as const;

const briefItemSchema = z
  .object({
    section: z.enum(briefSections),
    text: z.string(),
    source: z.object({
      kind: z.enum(['checkpoint', 'fact', 'message', 'summary', 'note']),
      id: z.string().describe("A checkpoint's name, or the id of the fact, message or summary."),
      sessionId: z.string().nullable(),
      role: z.enum(roles).optional(),
      name: z.string().optional().describe('The speaker.'),
    }),
    shortened: z.literal(true).optional(),
  })
  .meta({ id: 'BriefItem' });

export const briefSchema = z
  .object({
    text: z.string().describe('Ready for a prompt. Empty when there is nothing to tell.'),
    tokens: z.int(),
    sessionId: z.string().nullable(),
    checkpoint: checkpointSchema.nullable().describe('Whole, whatever the budget.'),
    items: z.array(briefItemSchema).describe('What `text` holds, in its order.'),
    omitted: z.array(z.object({ section: z.enum(briefSections), count: z.int() })).describe('What did not fit.'),
    warnings: z.array(z.string()).optional(),
  })
  .meta({ id: 'Brief' });

export type BriefRequest = z.infer<typeof briefRequestSchema>;
export type BriefInput = z.input<typeof briefRequestSchema>;
export type ResumeRequest = z.infer<typeof resumeRequestSchema>;
export type ResumeInput = z.input<typeof resumeRequestSchema>;
export type BriefSection = (typeof briefSections)[number];
export type BriefItem = z.infer<typeof briefItemSchema>;
export type Brief = z.infer<typeof briefSchema>;
