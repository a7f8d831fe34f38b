import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { fill, history, questions, readBack } from '../compatibility/every-feature.js';
import { sharedService, user } from '../support/service.ts';

const service = sharedService({ entailer: 'none', exclude: ['/projects/secret'] });
let spaces = 0;
const newSpace = (space = `space-${spaces++}`) => ({ ...createClient({ url: service.url, space }), space });
const exported = async ({ space }, query = '') =>
  (await fetch(`${service.url}/v1/spaces/${space}/export${query}`)).text();
const recordsOf = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const NOTHING = { sessions: 0, messages: 0, summaries: 0, warnings: [] };

let source: ReturnType<typeof newSpace>;
let file: string;
beforeAll(async () => {
  source = newSpace();
  await fill(source);
  file = await exported(source);
});

test('an export imports back whole into another space, and a second time adds nothing', async () => {
  const copy = newSpace();
  expect(await copy.importFile(file, { wait: true })).toMatchObject({ sessions: 3, summaries: 3, warnings: [] });
  expect(await readBack(copy)).toEqual(await readBack(source));
  for (const query of [...Object.keys(questions), 'budget', 'train to Venice', 'lower berth']) {
    const texts = async (client) => (await client.recall({ query, limit: 3 })).hits.map(({ score, ...hit }) => hit);
    expect(await texts(copy)).toEqual(await texts(source));
  }
  for (const client of [copy, source]) {
    expect(await client.importFile(gzipSync(file))).toEqual(NOTHING);
    expect(await exported(client)).toBe(file);
  }
  const next = await copy.prepareContext('garden', { format: 'openai', messages: history, contextWindow: 8000 });
  expect(next).toMatchObject({
    compacted: false,
    compaction: { id: (await source.getContext('garden')).compaction?.id },
  });
  expect(await copy.doctor({ dryRun: true })).toEqual({ healthy: true, faults: [] });
});

test('export, import and export give the same, after any edits', async () => {
  const text = fc.oneof(
    fc.constantFrom('yes', 'no'),
    fc.string({ unit: 'binary', minLength: 1 }).map((s) => `a${s}`),
  );
  const id = fc.constantFrom('a', 'b', 'c', 'd', 'e');
  const messages = fc.uniqueArray(fc.record({ id, role: fc.constant('user'), content: text }), {
    selector: (m) => m.id,
  });
  const step = fc.record({
    kind: fc.constantFrom('put', 'put', 'append', 'summary', 'correct', 'fact', 'checkpoint'),
    session: fc.constantFrom('x', 'y'),
    messages,
    text,
    id,
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 25 }), async (steps) => {
    const [first, second] = [newSpace(), newSpace()];
    for (const session of ['x', 'y']) await first.putSession(session, { messages: [user('yes', { id: 'a' })] });
    for (const { kind, session, messages, text, id } of steps) {
      const actions = {
        put: () => first.putSession(session, { messages }),
        append: () => first.appendMessages(session, { messages }),
        summary: () => first.addSummary(session, { id: 's', text }),
        correct: () => first.correctSummary(session, 's', { text }),
        fact: () => first.saveFact({ text, corrects: { sessionId: session, messageId: id } }),
        checkpoint: () => first.saveCheckpoint(id, { doing: text, sessionId: session }),
      };
      await actions[kind]().catch((error) => expect([404, 409, 422]).toContain(error.status));
    }
    const lines = await exported(first);
    expect((await second.importFile(lines)).warnings).toEqual([]);
    expect(await second.importFile(lines)).toEqual(NOTHING);
    expect(await exported(second)).toBe(lines);
    expect(await readBack(second)).toEqual(await readBack(first));
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});

test('a later export brings its edits, and an earlier one undoes none', async () => {
  const [first, second] = [newSpace(), newSpace()];
  const files: string[] = [];
  for (const word of ['old', 'new']) {
    await first.putSession('s', { messages: [user(word, { id: 'a' }), user(`after ${word}`)] });
    await first.saveCheckpoint('work', { doing: word });
    files.push(await exported(first));
  }
  for (const lines of [...files, files[0]]) await second.importFile(lines);
  expect(await readBack(second)).toEqual(await readBack(first));
});

test('any damaged line is named, and the rest goes in', async () => {
  const lines = file.trimEnd().split('\n');
  const kinds = new Map(recordsOf(file).map(({ type }, index) => [type, index]));
  const messages = recordsOf(file).filter(({ type }) => type === 'message').length;
  for (const [type, index] of kinds) {
    const result = await newSpace().importFile(lines.with(index, lines[index].slice(0, 9)).join('\n'));
    expect(result.warnings[0], type).toContain(`line ${index + 1} `);
    expect(result.messages, type).toBe(messages - Number(type === 'message'));
  }
  const wrong = await newSpace().importFile(file.replace('"role":"user"', '"role":"owner"'));
  expect(wrong.warnings).toEqual([expect.stringMatching(/line \d+ was skipped: role/)]);
  expect((await newSpace().importFile(lines.slice(0, 5).join('\n'))).warnings).toEqual([
    expect.stringContaining('cut short'),
  ]);
});

test('a byte order mark, CRLF and blank lines change nothing', async () => {
  const copy = newSpace();
  expect((await copy.importFile(`\uFEFF\r\n${file.replaceAll('\n', '\r\n\r\n')}`)).warnings).toEqual([]);
  expect(await exported(copy)).toBe(file);
});

test('an export that was made into a JSON list is not taken for one conversation', async () => {
  for (const indent of [0, 2]) {
    await expect(newSpace().importFile(JSON.stringify(recordsOf(file), null, indent))).rejects.toThrow(/reformatted/);
  }
});

test('an export of a newer version is refused, and nothing of it is stored', async () => {
  const copy = newSpace();
  await expect(copy.importFile(file.replace('"version":1', '"version":2'))).rejects.toThrow(/newer Threadkeep/);
  expect((await copy.listSessions()).sessions).toEqual([]);
});

test('an import of an export masks credentials, and leaves excluded projects out', async () => {
  const copy = newSpace();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  await copy.importFile(file.replaceAll('/projects/travel', '/projects/secret').replace('descaling', token));
  const lines = await exported(copy);
  expect(lines).toContain('The kettle needs [masked');
  expect(lines).not.toMatch(/Vienna|lower berth|Receipts|ghp_/);
});

test('an export can be limited to a session or a project', async () => {
  const project = recordsOf(await exported(source, '?project=travel'));
  expect(project.filter(({ type }) => type === 'session')).toMatchObject([{ id: 'trip' }]);
  expect(project.filter(({ type }) => type === 'fact')).toHaveLength(4);
  const garden = await exported(source, '?sessionId=garden');
  expect(garden).not.toMatch(/Vienna|Graz|kettle/);
  expect(await newSpace().importFile(garden)).toEqual({ sessions: 1, messages: 24, summaries: 1, warnings: [] });
  expect((await service.call('GET', `${source.space}/export?project=nowhere`)).status).toBe(404);
});

test('an export does not bring back what was deleted since, nor what was made from it', async () => {
  const copy = newSpace();
  await copy.importFile(file);
  await copy.deleteSession('garden');
  await copy.forget({ sessionId: 'trip', messageId: 'm1' });
  const before = await exported(copy);
  const warning = expect.stringContaining('stays out');
  expect(await copy.importFile(file)).toEqual({ ...NOTHING, warnings: [warning, warning] });
  expect(await exported(copy)).toBe(before);
  expect(before).not.toMatch(/lower berth|greenhouse/);
});
