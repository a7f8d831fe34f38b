import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@lancedb/lancedb';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { isPassingFault } from '../../src/recall/index/index-store.ts';
import { filesHolding, scratchFolder, user } from '../support/service.ts';
import { open } from './open-app.ts';

const messages = Array.from({ length: 12 }, (_, index) => user(`lighthouse entry n${index}`, { id: String(index) }));
const healthy = ['keywords', 'vectors'].map((stage) => ({ stage, missing: [], extra: [], duplicated: [] }));
const original = scratchFolder();

async function openCopy(prepare = (_index: string) => {}) {
  const data = scratchFolder();
  cpSync(original, data, { recursive: true });
  await prepare(join(data, 'index'));
  const app = await open(data);
  onTestFinished(() => app.close());
  return app;
}

const tableIn = (index: string, stage: string) => join(index, `${readdirSync(index).find((n) => n.includes(stage))}`);
const filesIn = (index: string, stage: string, part: string) =>
  readdirSync(join(tableIn(index, stage), part), { recursive: true })
    .map((name) => join(tableIn(index, stage), part, `${name}`))
    .filter((path) => statSync(path).isFile())
    .sort();
const garble = (path: string) =>
  writeFileSync(path, createHash('shake256', { outputLength: statSync(path).size }).digest());
const halve = (path: string) => truncateSync(path, statSync(path).size >> 1);

const damages = {
  'the folder is deleted': (index) => rmSync(index, { recursive: true }),
  'manifests are garbage': (index) => filesIn(index, 'keywords', '_versions').forEach(garble),
  // Their names count down.
  'the latest manifest is deleted': (index) => rmSync(filesIn(index, 'vectors', '_versions')[0]),
  'data files are cut short': (index) => filesIn(index, 'keywords', 'data').forEach(halve),
  'data files are garbage': (index) => filesIn(index, 'vectors', 'data').forEach(garble),
  'index files are garbage': (index) => filesIn(index, 'keywords', '_indices').forEach(garble),
  'index files are deleted': (index) => rmSync(join(tableIn(index, 'keywords'), '_indices'), { recursive: true }),
};

beforeAll(async () => {
  const app = await open(original);
  await app.call('PUT', 'sessions/a?wait=true', { messages: messages.slice(0, 6) });
  await app.call('PUT', 'sessions/b?wait=true', { messages: messages.slice(6) });
  await app.close();
});

async function expectWhole(app) {
  await app.index.settled(1);
  expect(await app.index.check(1)).toEqual(healthy);
  expect(await app.find('n7')).toBe('7');
  expect(app.index.warnings(1)).toEqual([]);
}

test.each(Object.entries(damages))('before a start, %s', async (_name, damage) => {
  const app = await openCopy(damage);
  await app.find('n7');
  expect(app.index.warnings(1)).toEqual([expect.stringContaining('hits may be missing')]);
  app.index.wake(1);
  await expect.poll(() => app.index.warnings(1), { timeout: 60_000 }).toEqual([]);
  await expectWhole(app);
});

test('each kind of damage while serving is mended by the next write or search', async () => {
  const app = await openCopy();
  for (const [name, damage] of Object.entries(damages)) {
    damage(app.folder.index);
    await app.call('POST', 'sessions/c/messages?wait=true', { messages: [user(name)] });
    await app.find('n7');
    await expect.poll(() => app.index.warnings(1), { timeout: 60_000 }).toEqual([]);
    await expectWhole(app);
  }
});

test.each([
  ['No space left on device (os error 28)', true],
  ['Too many open files (os error 24)', true],
  ['Server returned non-2xx status code: 503 Service Unavailable', true],
  ['HTTP error: error sending request', true],
  ['Not found: No such file or directory (os error 2)', false],
  ['Invalid magic number', false],
])('"%s" passes by itself: %s', (message, passes) => {
  expect(isPassingFault(new Error(message))).toBe(passes);
});

test('check names what is missing, left over and doubled, and repair queues only that', async () => {
  const app = await openCopy(async (index) => {
    const connection = await connect(index);
    const table = await connection.openTable((await connection.tableNames())[0]);
    await table.add(await table.query().where('entry = 2').toArrow());
    await table.delete('entry = 1');
  });
  app.db.$client.exec('delete from entries where key = 3');
  const faults = [
    { stage: 'keywords', missing: [1], extra: [3], duplicated: [2] },
    { stage: 'vectors', missing: [], extra: [3], duplicated: [] },
  ];
  expect(await app.index.check(1)).toEqual(faults);
  expect(await app.index.repair(1)).toEqual(faults);
  await expectWhole(app);
});

test('an entry that always fails is left out, and the rest goes on', async () => {
  const app = await openCopy((index) => rmSync(index, { recursive: true }));
  app.db.$client.exec(`update entries set content = '{broken' where key = 4`);
  await app.index.settled(1);
  expect(await app.index.reader.countRows(app.index.tableOf(1, 'vectors'))).toBe(11);
  expect(app.index.errors()).toEqual([expect.stringContaining('left out: 1')]);
  expect(await app.index.check(1)).toMatchObject([{ missing: [4] }, { missing: [4] }]);
});

test.skipIf(process.platform === 'win32')('killed workers are replaced, and nothing is lost', async () => {
  const app = await openCopy();
  for (let round = 0; round < 2; round++) {
    await app.call('POST', 'sessions/c/messages?wait=true', { messages: [user(`before ${round}`)] });
    await app.find('n7');
    await app.call('POST', 'sessions/c/messages', { messages: [user(`during ${round}`)] });
    const children = execFileSync('pgrep', ['-P', `${process.pid}`, '-f', '(index|embed|query)-worker'], {
      encoding: 'utf8',
    });
    expect(children.trim().split('\n')).toHaveLength(3);
    for (const pid of children.trim().split('\n')) process.kill(Number(pid), 'SIGKILL');
    await expectWhole(app);
  }
  expect((await app.call('POST', 'recall', { query: 'coastal beacon' })).warnings).toBeUndefined();
});

test('erasing also removes what a killed writer left, and dropping a space leaves no table', async () => {
  const app = await openCopy((index) => {
    for (const name of ['.tmpA1b2C3', 'orphan.lance', 'staged.lance#1']) {
      writeFileSync(join(tableIn(index, 'keywords'), 'data', name), 'entry n7');
    }
  });
  await app.call('DELETE', 'sessions/b?wait=true');
  expect(filesHolding(app.folder.index, 'entry n7')).toEqual([]);
  const table = tableIn(app.folder.index, 'keywords');
  await app.call('PUT', 'sessions/b', { messages });
  await app.index.dropSpace(1);
  await app.index.settled(1);
  expect([existsSync(table), app.index.lanes.vectors.backlog(1)]).toEqual([false, 0]);
  expect(filesHolding(app.folder.index, 'lighthouse')).toEqual([]);
});
