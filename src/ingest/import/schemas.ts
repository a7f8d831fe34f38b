import { z } from 'zod';
import { problemSchema, timeZoneSchema } from '../../store/schemas.ts';

export const importQuerySchema = z.object({
  name: z
    .string()
    .max(4096)
    .default('')
    .describe("The file's path. It ties a note or an edited chat to its earlier copy."),
  project: z.string().max(4096).optional().describe('The project folder, for sessions that name none.'),
  notes: z.stringbool().optional().describe('False refuses Markdown that is no transcript. By default it is a note.'),
  replaceNote: z
    .stringbool()
    .optional()
    .describe('False refuses, with 409, a note that would take the place of other text under the same name.'),
  explain: z.stringbool().optional().describe('Also count `superseded`.'),
  modifiedAt: z.iso
    .datetime({ offset: true })
    .optional()
    .describe('When the file was last changed. It is the guess at times that the file does not give. Absent: now.'),
  timeZone: timeZoneSchema.optional().describe("The zone of times written without one. Absent: the service's."),
});

export const importResultSchema = z
  .object({
    sessions: z.int().describe('New sessions. A note is a session of its own.'),
    messages: z.int().describe('New messages, and new sections of notes.'),
    superseded: z
      .int()
      .optional()
      .describe(
        'With `explain`: by how many fewer the sessions grew, because of edits, regenerated replies and rewinds.',
      ),
    summaries: z.int(),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'ImportResult' });

export const importEventSchema = z
  .union([
    z.object({ progress: z.number().describe('The share of the file that has been read, 0 to 1.') }),
    z.object({ result: importResultSchema }),
    z.object({ problem: problemSchema }),
  ])
  .meta({ id: 'ImportEvent', description: 'One line of a streamed import. The last is a result or a problem.' });

export type ImportQuery = z.infer<typeof importQuerySchema>;
export type ImportResult = z.infer<typeof importResultSchema>;
export type ImportEvent = z.infer<typeof importEventSchema>;
