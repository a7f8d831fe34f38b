import Sqlite from 'better-sqlite3';
import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { type BetterSQLite3Database, drizzle } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { packagePath } from '../support/package-path.ts';
import { Problem } from '../support/problem.ts';
import { refuseNewer, stampSchema } from './schema-version.ts';

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

/** The time of the last migration that was applied, or 0. */
export function appliedSchema(client: Sqlite.Database): number {
  const hasAny = client.prepare("select 1 from sqlite_schema where name = '__drizzle_migrations'").get();
  return hasAny ? Number(client.prepare('select max(created_at) from __drizzle_migrations').pluck().get()) : 0;
}

export function isDamage(error: unknown): error is Error {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}

export function openDatabase(path: string): Database {
  const client = new Sqlite(path);
  try {
    refuseNewer(appliedSchema(client), path);
    if (!client.memory) stampSchema(path);
    return setUp(client);
  } catch (error) {
    client.close();
    if (!isDamage(error)) throw error;
    throw new Problem(409, `${path} is damaged (${error.message}). Restore a backup into another folder.`);
  }
}

function setUp(client: Sqlite.Database): Database {
  client.pragma('journal_mode = WAL');
  // In WAL mode only FULL syncs each commit, and a write is acknowledged as durable.
  client.pragma('synchronous = FULL');
  // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore these.
  client.pragma('fullfsync = ON');
  client.pragma('checkpoint_fullfsync = ON');
  client.pragma('foreign_keys = ON');
  client.pragma('secure_delete = ON');
  // A search reads hundreds of scattered rows, and a mapped page needs no system call.
  client.pragma(`mmap_size = ${256 * 2 ** 20}`);
  const db = drizzle({ client });
  migrate(db, { migrationsFolder: packagePath('migrations') });
  return db;
}

/** Wraps a builder of prepared statements so that it runs once for each database. */
export function prepared<Statements>(prepare: (db: Database) => Statements): (db: Database) => Statements {
  const cache = new WeakMap<Database, Statements>();
  return (db) => {
    const statements = cache.get(db) ?? prepare(db);
    cache.set(db, statements);
    return statements;
  };
}

/** `column IN list`, with the list bound as one JSON value, so that its length is not limited. */
export function inJson(column: SQLWrapper, list: unknown[] | SQLWrapper): SQL {
  return sql`${column} in (select value from json_each(${Array.isArray(list) ? JSON.stringify(list) : list}))`;
}

const commitListeners = new WeakMap<Database, () => void>();

/** A database has one listener at most. */
export function afterEachTransaction(db: Database, listener: () => void): void {
  commitListeners.set(db, listener);
}

export function transaction<Result>(db: Database, work: () => Result): Result {
  const result = db.$client.transaction(work)();
  if (!db.$client.inTransaction) commitListeners.get(db)?.();
  return result;
}

/** Deleted rows are zeroed in the database file, but their old pages stay in the log until it is emptied. */
export function emptyLog(db: Database): void {
  db.$client.pragma('wal_checkpoint(TRUNCATE)');
}
