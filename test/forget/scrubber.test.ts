import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyLog, openDatabase, transaction } from '../../src/archive/database.ts';
import { Checkpointer } from '../../src/lifecycle/forget/checkpointer.ts';
import { Scrubber } from '../../src/lifecycle/forget/scrubber.ts';
import { scratchFolder } from '../support/folders.ts';

const MARKER = /zq\d+qz/g;

/** Rows of interleaved spaces, whose texts are in a table and in an index, and each have a marker of their own. */
function markedArchive(seed: number) {
  const path = join(scratchFolder(), 'archive.sqlite');
  const numbers = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 5003 });
  let [drawn, markers] = [0, 0];
  const below = (limit: number) => (numbers[drawn++ % numbers.length] + drawn) % limit;
  const text = () => `zq${++markers}qz `.repeat(below(40) === 0 ? 900 : 1 + below(40));
  const open = () => {
    const db = openDatabase(path);
    db.$client.pragma('synchronous = OFF');
    db.$client.exec(`create table if not exists marked (key integer primary key, space, name, text);
      create index if not exists marked_name on marked (space, name)`);
    return db;
  };
  const change = (db, count: number) =>
    transaction(db, () => {
      const [insert, update, remove] = [
        'insert into marked (space, name, text) values (?, ?, ?)',
        'update marked set text = ? where key = ?',
        'delete from marked where key = ?',
      ].map((query) => db.$client.prepare(query));
      let last = 1;
      for (let done = 0; done < count; done++) {
        const move = below(10);
        if (move < 5) last = insert.run(below(3), `${below(999)} zq${++markers}qz`, text()).lastInsertRowid;
        else if (move < 8) update.run(text(), 1 + below(last));
        else remove.run(1 + below(last));
      }
    });
  const rows = (db) => JSON.stringify(db.$client.prepare('select * from marked').raw().all());
  /** The markers that a file holds and no row does. */
  const leftovers = (db) => {
    const live = new Set(rows(db).match(MARKER));
    const bytes = [path, `${path}-wal`].filter(existsSync).map((file) => readFileSync(file, 'latin1'));
    return [...new Set(bytes.join().match(MARKER))].filter((marker) => !live.has(marker));
  };
  return { path, open, change, rows, leftovers };
}

test('secure_delete alone leaves copies of deleted rows', () => {
  const { open, change, leftovers } = markedArchive(1);
  const db = open();
  change(db, 3000);
  db.$client.exec('delete from marked where space = 0');
  emptyLog(db);
  expect(leftovers(db)).not.toEqual([]);
  db.$client.close();
});

test('a scrub leaves no copy and changes no row, after any writes, restarts and checkpoints by others', async () => {
  const event = fc.constantFrom('write', 'write', 'scrub', 'restart', 'checkpoint', 'write unwatched');
  const property = fc.asyncProperty(fc.nat(), fc.array(event, { maxLength: 5 }), async (seed, events) => {
    const { open, change, rows, leftovers } = markedArchive(seed);
    let db = open();
    let scrubber = new Scrubber(db);
    await scrubber.prepare();
    for (const event of ['write', ...events, 'scrub']) {
      if (event === 'write') change(db, 1500);
      else if (event === 'checkpoint') emptyLog(db);
      else if (event === 'scrub') {
        db.$client.exec(`delete from marked where space = ${seed % 3}`);
        const before = rows(db);
        await scrubber.scrub();
        expect(rows(db)).toBe(before);
        // Pages that SQLite had in its cache are written again.
        db.$client.exec('update marked set space = space + 3; update marked set space = space - 3');
        expect(leftovers(db)).toEqual([]);
      } else {
        await scrubber.close();
        if (event === 'write unwatched') {
          db = open();
          change(db, 1500);
          db.$client.close();
        }
        db = open();
        scrubber = new Scrubber(db);
      }
    }
    expect(db.$client.pragma('integrity_check', { simple: true })).toBe('ok');
    await scrubber.close();
  });
  await fc.assert(property, { seed: 17, numRuns: 12, endOnFailure: true });
}, 60_000);

test('the log stays short, and a restart needs no survey of the file', async () => {
  const { path, open, change } = markedArchive(2);
  let db = open();
  const scrubber = new Scrubber(db);
  await scrubber.prepare();
  for (let round = 0; round < 60; round++) change(db, 150);
  expect(readFileSync(`${path}-wal`).length).toBeLessThan(6 * 2 ** 20);
  await scrubber.close();
  db = open();
  const checkpointer = new Checkpointer(db);
  expect([checkpointer.isComplete, checkpointer.dirtyPages.size > 0]).toEqual([true, true]);
  checkpointer.close();
  db.$client.close();
});

test('a scrub waits for a reader without blocking, and keeps the locks on the file', async () => {
  const { path, open, change, leftovers } = markedArchive(3);
  const db = open();
  const scrubber = new Scrubber(db);
  change(db, 3000);
  const reader = new Sqlite(path, { readonly: true });
  reader.exec('begin; select count(*) from marked');
  db.$client.exec('delete from marked where space = 0');
  setTimeout(() => reader.close(), 200);
  await scrubber.scrub();
  expect(reader.open).toBe(false);
  // A process that finds no other's lock removes the log when it closes.
  const script = `new (require('better-sqlite3'))(process.argv[1]).exec('select * from marked').close()`;
  execFileSync(process.execPath, ['-e', script, path]);
  expect(existsSync(`${path}-wal`)).toBe(true);
  expect(leftovers(db)).toEqual([]);
  await scrubber.close();
});

test('an archive with auto-vacuum is rewritten instead', async () => {
  const { open, change, leftovers } = markedArchive(1);
  const db = open();
  db.$client.exec('pragma auto_vacuum = incremental; vacuum');
  const scrubber = new Scrubber(db);
  change(db, 3000);
  db.$client.exec('delete from marked where space = 0');
  await scrubber.scrub();
  expect([leftovers(db), db.$client.pragma('integrity_check', { simple: true })]).toEqual([[], 'ok']);
  await scrubber.close();
});

test('commits and checkpoints are synced past the cache of a Mac’s drive', () => {
  const { $client } = openDatabase(join(scratchFolder(), 'archive.sqlite'));
  const settings = ['synchronous', 'fullfsync', 'checkpoint_fullfsync'];
  expect(settings.map((name) => $client.pragma(name, { simple: true }))).toEqual([2, 1, 1]);
  $client.close();
});
