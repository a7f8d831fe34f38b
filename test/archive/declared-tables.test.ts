import { getTableName } from 'drizzle-orm';
import { integer, sqliteTable } from 'drizzle-orm/sqlite-core';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/archive/database.ts';
import { messageEncoder } from '../../src/archive/encode-message.ts';
import { entryVersions } from '../../src/archive/entries.ts';
import { SessionWriter } from '../../src/archive/session-writer.ts';
import { createSession } from '../../src/archive/sessions.ts';
import { createSpace } from '../../src/archive/spaces.ts';
import { withdrawEntry } from '../../src/ingest/import/withdraw-entry.ts';
import { recordTypesOf } from '../../src/lifecycle/export/records.ts';
import { planDeletion } from '../../src/lifecycle/forget/plan-deletion.ts';
import { runDeletion } from '../../src/lifecycle/forget/run-deletion.ts';
import { sourcesOf } from '../../src/lifecycle/replica/sources.ts';
import { declaredTables } from '../../src/service/declared-tables.ts';
import { atOnce } from '../../src/support/time-slices.ts';

const { $client: migrated } = openDatabase(':memory:');

test('every table is in src/service/declared-tables.ts, once', () => {
  const names = migrated.prepare("select name from sqlite_schema where type = 'table'").pluck().all();
  expect(declaredTables.map(({ table }) => getTableName(table)).sort()).toEqual(
    names.filter((name) => !/^(sqlite_|__drizzle)/.test(name)).sort(),
  );
});

test('a table that is forgotten by cascade has a foreign key that cascades', () => {
  for (const { table } of declaredTables.filter(({ forget }) => forget === 'cascade')) {
    const actions = migrated.prepare('select on_delete from pragma_foreign_key_list(?)').pluck();
    expect(actions.all(getTableName(table)), getTableName(table)).toContain('CASCADE');
  }
});

test('each kind of exported line has its own name, and is written in one place', () => {
  const types = recordTypesOf(declaredTables);
  expect(new Set(types.map(({ schema }) => schema.shape.type.value)).size).toBe(types.length);
  for (const { ofSpace, ofSession, ofSelection, atEnd } of types) {
    expect([ofSpace, ofSession, ofSelection, atEnd].filter(Boolean)).toHaveLength(1);
  }
});

test('a replicated row is identified by its primary key, or else by a unique index', () => {
  expect(sourcesOf(declaredTables)).toEqual(
    expect.arrayContaining([
      { name: 'fact_versions', key: ['entry_key'] },
      { name: 'index_versions', key: ['space_key', 'stage'] },
    ]),
  );
});

/** Two sessions of two messages, and two new tables that are derived from them. */
function withDerivedTables() {
  const db = openDatabase(':memory:');
  const spaceKey = createSpace(db, 'space');
  const sessions = ['a', 'b'].map((id) => {
    const session = createSession(db, spaceKey, { id, source: 'api' });
    const messages = ['one', 'two'].map((word) => ({ id: word, role: 'user', content: `${id} ${word}` }));
    new SessionWriter(db, session, 'merge', 0).write(messages.map(messageEncoder()));
    return session;
  });
  db.$client.exec(`
    create table per_session (session_key integer references sessions on delete cascade);
    create table per_entry (entry_key integer references entries on delete cascade);
    insert into per_session select key from sessions;
    insert into per_entry select key from entries;`);
  const derived = { export: 'derived', replicate: false };
  const tables = [
    ...declaredTables,
    { ...derived, table: sqliteTable('per_session', { sessionKey: integer('session_key') }), forget: 'with-any-entry' },
    { ...derived, table: sqliteTable('per_entry', { entryKey: integer('entry_key') }), forget: 'cascade' },
  ];
  const column = (table) => db.$client.prepare(`select * from ${table}`).pluck().all();
  return { db, tables, spaceKey, sessions, column };
}

test('deleting a message deletes what is derived from it and from its session, and nothing else', () => {
  const { db, tables, spaceKey, sessions, column } = withDerivedTables();
  const deps = { db, tables, onDeleted() {} };
  runDeletion(
    deps,
    'space',
    atOnce(planDeletion(deps, spaceKey, { sessionKey: sessions[0].key, messageId: 'one' })).plan,
  );
  expect(column('per_session')).toEqual([sessions[1].key]);
  expect(column('per_entry')).toHaveLength(3);
});

test('a derived row does not keep live sync from withdrawing a message', () => {
  const { db, tables, sessions } = withDerivedTables();
  const versions = () => entryVersions(db, sessions[0].key, 'two', 'message');
  withdrawEntry({ db, tables }, sessions[0], versions()[0]);
  expect(versions()).toEqual([]);
});
