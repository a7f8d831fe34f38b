import { and, eq, isNotNull } from 'drizzle-orm';
import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { inJson } from '../../archive/database.ts';
import { spaces } from '../../archive/tables.ts';
import type { ForgetRules } from '../../lifecycle/forget/plan.ts';
import type { TableDeclaration } from '../../lifecycle/table-declaration.ts';
import { checkpoints } from '../checkpoints/tables.ts';

/** The briefs that each session's agent was given. */
export const givenBriefs = sqliteTable(
  'given_briefs',
  {
    key: integer('key').primaryKey({ autoIncrement: true }),
    spaceKey: integer('space_key')
      .notNull()
      .references(() => spaces.key, { onDelete: 'cascade' }),
    /** An id, since a first brief comes before its session is stored. */
    sessionId: text('session_id').notNull(),
    /** The checkpoint that it quotes. */
    checkpointKey: integer('checkpoint_key').references(() => checkpoints.key, { onDelete: 'cascade' }),
    tokens: integer('tokens').notNull(),
    createdAt: integer('created_at').notNull(),
    text: text('text'),
  },
  (table) => [
    index('given_briefs_session').on(table.spaceKey, table.sessionId),
    index('given_briefs_checkpoint').on(table.checkpointKey),
  ],
);

/** A brief draws on many sessions and facts, so any deletion in the space takes the texts. */
const forgetBriefs: ForgetRules = {
  afterDelete({ db, spaceKey, sessions }): void {
    const isInSpace = eq(givenBriefs.spaceKey, spaceKey);
    const gone = [...sessions.values()].flatMap(({ isGone, session }) => (isGone ? session.id : []));
    db.delete(givenBriefs)
      .where(and(isInSpace, inJson(givenBriefs.sessionId, gone)))
      .run();
    db.update(givenBriefs)
      .set({ text: null })
      .where(and(isInSpace, isNotNull(givenBriefs.text)))
      .run();
  },
};

export const briefTables: TableDeclaration[] = [
  { table: givenBriefs, forget: forgetBriefs, export: 'never', replicate: false },
];
