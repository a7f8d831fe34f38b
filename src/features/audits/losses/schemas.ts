import { z } from 'zod';
import { projectSchema } from '../../../store/schemas.ts';
import { sources } from '../../../transcripts/types.ts';
import { lossSchema, storedAuditInputSchema } from '../schemas.ts';

const project = projectSchema.optional().describe('Only the sessions of this project.');
const LIMIT = 'How many of the worst losses to list. The default is 20.';

export const lossReportQuerySchema = z.object({
  project,
  limit: z.coerce.number().int().min(1).max(500).optional().describe(LIMIT),
});

export const lossReportInputSchema = z
  .strictObject({ project, limit: z.int().min(1).max(500).optional().describe(LIMIT), ...storedAuditInputSchema.shape })
  .meta({ id: 'LossReportInput' });

const keptSchema = z
  .object({ kept: z.int(), total: z.int(), share: z.number().nullable().describe('Null when there was none to keep.') })
  .meta({ id: 'Kept' });

const figures = {
  summaries: z.int().describe('How many were audited.'),
  incomplete: z.int().describe('How many of those have incomplete originals, and may have lost more.'),
  rulesAndDecisions: keptSchema.describe("The user's own."),
  changedFiles: keptSchema,
};

export const lossReportSchema = z
  .object({
    ...figures,
    pending: z.int().describe('Summaries that have not been audited yet.'),
    skipped: z.array(z.object({ reason: z.string(), summaries: z.int() })).describe('Those that cannot be.'),
    groups: z
      .array(
        z.object({
          agent: z.enum(sources),
          model: z.string().nullable().describe('The last model that replied before the summary.'),
          ...figures,
        }),
      )
      .describe('The one with the most summaries first.'),
    losses: z
      .array(
        z.object({
          ...lossSchema.shape,
          sessionTitle: z.string().nullable(),
          derivedTitle: z.string().optional().describe('Where `sessionTitle` is null: the one that lists show.'),
        }),
      )
      .describe('The worst first.'),
    moreLosses: z.int(),
  })
  .meta({ id: 'LossReport' });

export type LossReportQuery = z.infer<typeof lossReportQuerySchema>;
export type LossReportInput = z.infer<typeof lossReportInputSchema>;
export type LossReport = z.infer<typeof lossReportSchema>;
