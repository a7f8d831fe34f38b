import { and, eq } from 'drizzle-orm';
import { index, integer, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { inJson } from '../../archive/database.ts';
import { entries, spaces } from '../../archive/tables.ts';
import type { Plan } from '../../lifecycle/forget/plan.ts';
import type { MaskRules } from '../../lifecycle/mask/policy.ts';
import type { TableDeclaration } from '../../lifecycle/table-declaration.ts';
import type { Steps } from '../../support/time-slices.ts';

/** What `remind` handed to each session. It holds references and no text, and a row goes with the entry that it names. */
export const reminders = sqliteTable(
  'reminders',
  {
    key: integer('key').primaryKey({ autoIncrement: true }),
    spaceKey: integer('space_key')
      .notNull()
      .references(() => spaces.key, { onDelete: 'cascade' }),
    /** The session that was reminded. It is an id, since a first prompt comes before its session is stored. */
    sessionId: text('session_id').notNull(),
    entryKey: integer('entry_key')
      .notNull()
      .references(() => entries.key, { onDelete: 'cascade' }),
    score: real('score').notNull(),
    /** The same for all that one prompt brought. */
    createdAt: integer('created_at').notNull(),
    /** The part of the entry's text that was quoted, if that is known. */
    start: integer('start'),
    length: integer('length'),
  },
  (table) => [
    index('reminders_session').on(table.spaceKey, table.sessionId),
    index('reminders_entry').on(table.entryKey),
  ],
);

function* planReminders(plan: Plan): Steps {
  for (const { session, isGone } of plan.sessions.values()) {
    if (isGone)
      plan.takeRows(reminders, and(eq(reminders.spaceKey, plan.spaceKey), eq(reminders.sessionId, session.id)));
    yield;
  }
}

/** Masking moves the text. */
const forgetPlaces: MaskRules = {
  afterMask(db, masked): void {
    const keys = masked.map(({ before }) => before.key);
    db.update(reminders).set({ start: null, length: null }).where(inJson(reminders.entryKey, keys)).run();
  },
};

export const reminderTables: TableDeclaration[] = [
  { table: reminders, forget: { plan: planReminders }, mask: forgetPlaces, export: 'never', replicate: false },
];
