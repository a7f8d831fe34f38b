import { connect, Index } from '@lancedb/lancedb';
import { expect, test } from 'vitest';
import { connectStore } from '../../src/recall/index/index-store.ts';
import { findDamage } from '../../src/recall/index/inspect-table.ts';
import { scratchFolder } from '../support/service.ts';

test('a keyword index that is too large for an ordinary cache is not taken for damaged', async () => {
  const store = { location: scratchFolder() };
  const address = { name: '1-keywords-1', stage: 'keywords', generation: '', written: 1 };
  const rows = Array.from({ length: 10_000 }, (_, row) => ({
    terms: Array.from({ length: 100 }, (_, word) => `w${(row * 7919 + word * word * 104_729) % 50_000}`).join(' '),
  }));
  const table = await (await connect(store.location)).createTable(address.name, rows);
  await table.createIndex('terms', { config: Index.fts({ withPosition: false }) });
  // It takes an index that has grown by a merge.
  await table.add(rows);
  await table.optimize();

  const cramped = await (await connectStore(store)).openTable(address.name);
  await expect(cramped.prewarmIndex('terms_idx')).rejects.toThrow('prewarm');
  expect(await findDamage(store, address)).toBeUndefined();
});
