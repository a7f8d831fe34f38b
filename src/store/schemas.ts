import { IANAZone } from 'luxon';
import { z } from 'zod';
import { limits } from '../support/limits.ts';
import { toIsoTime } from '../transcripts/input/time.ts';

export const spaceNameSchema = z.string().min(1).max(128);
export const idSchema = z.string().min(1).max(limits.idLength);
export const projectSchema = z.string().min(1).max(4096);

export const timeSchema = z
  .string()
  .refine((value) => !/^\s*[\d.]+\s*$/.test(value) && toIsoTime(value) !== undefined, {
    error: 'Expected an ISO 8601 time, such as 2026-03-01T09:30:00Z',
  })
  .meta({ description: 'ISO 8601.', example: '2026-03-01T09:30:00Z' });

/** In lower case, since a zone is valid in any spelling and this set must not grow with them. */
const knownZones = new Set(['utc']);

export const timeZoneSchema = z
  .string()
  .max(64)
  .refine(
    (zone) => knownZones.has(zone.toLowerCase()) || (IANAZone.isValidZone(zone) && knownZones.add(zone.toLowerCase())),
    {
      error: 'Expected an IANA time zone, such as Europe/Paris',
    },
  );

export const nextCursorSchema = z
  .string()
  .nullable()
  .describe('Pass it as `cursor` for the next page. Null on the last.');

export function pagingShape(defaultLimit: number): {
  limit: z.ZodDefault<z.ZodCoercedNumber>;
  cursor: z.ZodOptional<z.ZodString>;
} {
  return {
    limit: z.coerce.number().int().min(1).max(5000).default(defaultLimit),
    cursor: z.string().max(200).optional(),
  };
}

export const problemSchema = z
  .object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .meta({ id: 'Problem', description: 'RFC 9457. `detail` says what to change.' });

export const contentSchema = z
  .union([z.string(), z.array(z.looseObject({ type: z.string() }))], {
    error: 'Expected a string, or a list of parts that each have a type',
  })
  .describe('A string, or a list of parts. OpenAI, Anthropic and AI SDK parts are kept as they come.');

export const timeIsGuessSchema = z
  .literal(true)
  .optional()
  .describe("Its file gave no time, so `createdAt` is the export's date or the file's own.");

export const basedOnSchema = timeSchema.describe(
  'The time of the version that was edited. If another has been saved since, this is refused with 409.',
);
