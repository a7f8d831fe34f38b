import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import { z } from 'zod';
import type { Database } from '../../archive/database.ts';
import type { SessionRow } from '../../archive/tables.ts';
import type { Item } from '../../archive/tombstones.ts';
import { contentSchema } from '../../store/schemas.ts';
import { fitsInUrl } from '../../support/fits-in-url.ts';
import { roles, sources } from '../../transcripts/types.ts';

// The lines of an export, which docs/backup.md describes. A change that older readers would misread raises the version.

export const EXPORT_TYPE = 'threadkeep-export';
export const EXPORT_VERSION = 1;

export const time = z.iso.datetime({ offset: true }).or(
  z
    .string()
    .regex(/^[+-]\d{6}-/)
    .refine((text) => !Number.isNaN(Date.parse(text))),
);
const text = z.string();
export const address = text.min(1).refine(fitsInUrl, 'Expected an id that a URL can name');
export const flag = z.boolean().optional();

/** Names a message, summary or correction. `version` counts the lines with that id, from 1. */
export const ref = z.object({ id: text, version: z.int().min(1).optional() });

const session = z.object({
  type: z.literal('session'),
  id: address,
  source: z.enum(sources),
  title: text.optional(),
  project: text.optional(),
  gitBranch: text.optional(),
  parentId: text.optional(),
  origin: text.optional(),
  createdAt: time,
  updatedAt: time,
});

const message = z.object({
  type: z.literal('message'),
  sessionId: address,
  id: text,
  role: z.enum(roles).nullable(),
  name: text.optional(),
  content: contentSchema,
  model: text.optional(),
  superseded: z.literal(true).optional(),
  /** Where the speaker was corrected or a credential masked, the hash of the message as its transcript has it. */
  fingerprint: text.optional(),
  createdAt: time,
  timeIsGuess: flag,
  usage: z.looseObject({ inputTokens: z.number(), outputTokens: z.number() }).optional(),
  /** With neither, it goes at the end. After null is at the start. */
  after: ref.nullish(),
  inPlaceOf: ref.optional(),
});

const summary = z.object({
  type: z.literal('summary'),
  sessionId: address,
  id: address,
  text,
  createdAt: time,
  timeIsGuess: flag,
  first: ref.optional(),
  last: ref.optional(),
  superseded: flag,
  /** The messages that left the conversation between this summary and the next. */
  supersededSince: z.array(ref).optional(),
  /** A later import of its transcript recognises the summary by this. */
  fingerprint: text,
});

const correction = z.object({ type: z.literal('correction'), sessionId: address, summary: ref, text, createdAt: time });

/** The lines that every export is made of. Features add theirs as a `RecordType`. */
export const coreSchemas = [
  z.object({ type: z.literal(EXPORT_TYPE), version: z.int().min(1) }),
  session,
  message,
  summary,
  correction,
  z.object({ type: z.literal('end') }),
] as const;

export type CoreRecord = z.input<(typeof coreSchemas)[number]>;
export type RecordOf<Type extends CoreRecord['type']> = Extract<CoreRecord, { type: Type }>;
export type Ref = z.infer<typeof ref>;
export type RefKind = 'message' | 'summary' | 'correction';

/** Any line. It is left out of an import if its `sessionId` was deleted or its `project` is excluded. */
export interface ExportRecord {
  type: string;
  sessionId?: string;
  project?: string;
}

/** The part of a space that is being exported. */
export interface Selection {
  db: Database;
  spaceKey: number;
  sessionKeys: Set<number>;
  /** Set when one session is exported. */
  sessionId?: string;
  /** Whether a row that belongs to this project, or to one of these sessions, is part of it. */
  includes(project: string | null, sessionKeys: (number | null)[]): boolean;
}

/** Where a line is imported to. Each function creates what it names, if that is missing. */
export interface ImportTarget {
  db: Database;
  spaceKey(): number;
  sessionKey(id: string): number;
}

/** A kind of line that a feature adds to exports. It has one of the four functions that give lines, which places them. */
export interface RecordType<Line extends ExportRecord = ExportRecord> {
  /** An object with a literal `type`. */
  schema: z.ZodObject;
  /** Before the sessions, and only when the whole space is exported. */
  ofSpace?(db: Database, spaceKey: number): Iterable<Line>;
  /** After each session's messages. */
  ofSession?(db: Database, session: SessionRow): Iterable<Line>;
  /** After all sessions. */
  ofSelection?(selection: Selection): Iterable<Line>;
  /** After all other lines, for those that change how later lines are imported. */
  atEnd?(selection: Selection): Iterable<Line>;
  /** Stores a line, and keeps what the space already has. A `Problem` with status 422 skips the line with a warning. */
  import(record: Line, target: ImportTarget): void;
  /** The sessions that a line was made from, besides its `sessionId`. */
  sourceSessionIds?(record: Line): (string | undefined)[];
  /** What the table's `tombstones` rule calls this line's row. */
  tombstone?(record: Line): Item;
}

export interface ExportPolicy {
  table: SQLiteTable;
  /**
   * Its own kinds of line, or why it has none. `core`: it is in the lines above. `with-parent`: it is in another
   * table's lines. `derived`: it is rebuilt from the sessions. `never`: it stays in this data folder.
   */
  export: RecordType[] | 'core' | 'with-parent' | 'derived' | 'never';
}

export function recordTypesOf(tables: ExportPolicy[]): RecordType[] {
  return tables.flatMap((policy) => (typeof policy.export === 'string' ? [] : policy.export));
}
