import { connect, Index } from '@lancedb/lancedb';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { IndexReader } from '../../src/recall/index/index-reader.ts';
import { connectIndex } from '../../src/recall/index/layout.ts';
import { PassageRows } from '../../src/recall/index/passage-rows.ts';
import { ReadConnection } from '../../src/recall/index/read-connection.ts';
import { keywordRows } from '../../src/recall/index/rows.ts';
import { scratchFolder } from '../support/service.ts';

const TABLE = '1-keywords-1';

const rowsOf = (keys) =>
  keywordRows(
    keys.map((key) => ({
      ...{ key, sessionKey: 1, createdAt: 0, kind: 'message', role: 'user', hash: '0000abcd' },
      content: JSON.stringify(`common w${key}`),
    })),
  );

test('a search gives the same rows from memory as from the table, whatever was done to the table', async () => {
  const lookUps = vi.spyOn(PassageRows.prototype, 'byId');
  onTestFinished(() => lookUps.mockRestore());
  const change = fc.constantFrom('add', 'delete', 'move', 'merge', 'replace');
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 6, maxLength: 6 }), async (changes) => {
      const folder = scratchFolder();
      const writing = await connect(folder);
      const reader = new IndexReader(await ReadConnection.create((megabytes) => connectIndex(folder, megabytes)));
      let [live, next, table] = [[], 1, undefined];
      const newKeys = () => Array.from({ length: 5 }, () => next++);
      const apply = {
        async replace() {
          live = newKeys();
          table = await writing.createTable(TABLE, rowsOf(live), { mode: table ? 'overwrite' : 'create' });
          await table.createIndex('terms', { config: Index.fts({ baseTokenizer: 'whitespace' }) });
        },
        async add() {
          live.push(...newKeys());
          await table.add(rowsOf(live.slice(-5)));
        },
        delete: () => live.length > 1 && table.delete(`entry = ${live.shift()}`),
        move: () => table.update({ where: `entry = ${live[0]}`, valuesSql: { entry: 'entry' } }),
        merge: () => table.optimize(),
      };
      for (const name of ['replace', ...changes]) {
        await apply[name]();
        await reader.refresh(TABLE);
        lookUps.mockClear();
        // The first searches after a merge read the table, and the later ones memory.
        while (lookUps.mock.calls.length === 0) {
          const matches = await reader.matchKeywords(['common'], { table: TABLE, limit: 100 });
          const found = matches.map(({ entryKey, terms }) => `${entryKey}: ${terms}`);
          expect(found.sort()).toEqual(live.map((key) => `${key}: common w${key}`).sort());
        }
      }
      reader.close();
    }),
    { seed: 1, numRuns: 5 },
  );
});
