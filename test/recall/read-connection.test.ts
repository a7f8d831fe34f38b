import { connect } from '@lancedb/lancedb';
import { expect, test } from 'vitest';
import { connectIndex } from '../../src/recall/index/layout.ts';
import { cacheMegabytesFor, ReadConnection } from '../../src/recall/index/read-connection.ts';
import { scratchFolder } from '../support/service.ts';

const rows = (count) => Array.from({ length: count }, (_, key) => ({ key }));

async function setUp() {
  const folder = scratchFolder();
  const caches = [];
  const reading = await ReadConnection.create((megabytes) => {
    caches.push(megabytes);
    return connectIndex(folder, megabytes);
  });
  return { writing: await connect(folder), reading, caches };
}

test.each([
  [0, 16],
  [32_768, 16],
  [32_769, 64],
  [200_000, 256],
  [2_000_000, 768],
  [50_000_000, 768],
])('%i rows get a cache of %i MB', (count, megabytes) => {
  expect(cacheMegabytesFor(count)).toBe(megabytes);
});

test('the cache grows with the rows of all tables, and not with their versions', async () => {
  const { writing, reading, caches } = await setUp();
  const first = await writing.createTable('first', rows(20_000));
  await writing.createTable('second', rows(20_000));
  for (let write = 0; write < 5; write++) {
    await first.add(rows(1));
    await reading.open('first');
  }
  expect(caches).toEqual([16]);

  const opened = await Promise.all([reading.open('second'), reading.open('first', 1)]);
  expect(caches.at(-1)).toBe(64);
  expect(await Promise.all(opened.map((table) => table.countRows()))).toEqual([20_000, 20_000]);
});

test('a forgotten table no longer counts', async () => {
  const { writing, reading, caches } = await setUp();
  await writing.createTable('large', rows(40_000));
  await reading.open('large');
  reading.forget('large');
  await reading.renew();
  expect(caches).toEqual([16, 64, 16]);
});
