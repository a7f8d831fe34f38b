import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import Sqlite from 'better-sqlite3';
import { createClient } from 'threadkeep/client';
import { createContext } from 'threadkeep/context';
import { beforeAll, describe, expect, test } from 'vitest';
import { openPromise } from 'yauzl';
import { restore } from '../../src/lifecycle/maintenance/restore.ts';
import { scratchFolder, sharedService, startTestService } from '../support/service.ts';
import { fill, history, questions, readBack } from './every-feature.js';
import { readLater } from './later-features.js';
import { publicNames } from './public-names.js';

const versions = join(import.meta.dirname, 'versions');
const service = sharedService({ entailer: 'none' });

async function expectAnswers(client) {
  await client.resumeIndexing({ wait: true });
  for (const [query, text] of Object.entries(questions)) {
    expect((await client.recall({ query, limit: 3 })).hits.map((hit) => hit.text).join()).toContain(text);
  }
}

/** The released version left no claim unchecked, and its checks differ from today's. */
async function expectAuditRedone(client, version: string) {
  const stored = await client.getSummaryAudit('trip', 's1');
  expect(stored.claims).not.toEqual([]);
  expect(stored.unchecked).toEqual([]);
  const asked = Date.now();
  expect(Date.parse(stored.auditedAt)).toBeLessThan(asked);
  const redone = await client.auditSummary('trip', 's1');
  // A later release's audit stands until the method changes again.
  if (version === '0.1.0') expect(Date.parse(redone.auditedAt)).toBeGreaterThanOrEqual(asked);
  expect(await client.getSummaryAudit('trip', 's1')).toEqual(redone);
  expect(await client.auditSummary('trip', 's1')).toEqual(redone);
}

/** The released version has no field for the kind, in its archive or its export. */
function expectSummaryKinds(data: string) {
  const db = new Sqlite(join(data, 'archive.sqlite'), { readonly: true });
  const kinds = db
    .prepare(`select distinct kind = 'summary', id in (select summary_id from rolling_summaries), summary_kind
      from entries order by 1, 2`)
    .raw()
    .all();
  db.close();
  expect(kinds).toEqual([
    [0, 0, null],
    [1, 0, 'standard'],
    [1, 1, 'rolling'],
  ]);
}

test('a program of the first version still runs', async () => {
  const client = createClient({ url: service.url, space: 'program' });
  await fill(client);
  await expectAnswers(client);
  const context = createContext({ format: 'openai', contextWindow: 1500 });
  const { messages, compaction } = await context.prepare({ messages: history });
  expect(messages.length).toBeLessThan(history.length);
  expect(compaction.summary).toContain('greenhouse');
});

describe.each(readdirSync(versions))('version %s', (version) => {
  const root = scratchFolder();
  let frozen: { answers: object; laterAnswers?: object; secret: string };
  beforeAll(async () => {
    const zip = await openPromise(join(versions, version, 'memory.zip'), { autoClose: false });
    for await (const entry of zip.eachEntry()) {
      mkdirSync(dirname(join(root, entry.fileName)), { recursive: true });
      writeFileSync(join(root, entry.fileName), await buffer(await zip.openReadStreamPromise(entry)));
    }
    zip.close();
    frozen = JSON.parse(readFileSync(join(root, 'answers.json'), 'utf8'));
  });

  async function expectWhole(client) {
    // Later versions may add fields.
    expect(await readBack(client)).toMatchObject(frozen.answers);
    await expectAnswers(client);
    const next = await client.prepareContext('garden', { format: 'openai', messages: history, contextWindow: 8000 });
    expect(next.compaction.summary).toContain('Never move the fig tree.');
    expect(await client.doctor({ dryRun: true })).toEqual({ healthy: true, faults: [] });
  }

  async function expectLater({ url, call }, apiKey?: string) {
    const client = createClient({ url, apiKey, space: 'later' });
    expect(await readLater(client)).toMatchObject(frozen.laterAnswers);
    const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
    const { handovers } = (await call('GET', 'later/sessions/next/dashboard/handovers', undefined, headers)).body;
    expect(handovers.map(({ kind }) => kind)).toEqual(['reminder', 'brief']);
    const message = { role: 'user', content: 'This is deleted again.' };
    const deleted = { type: 'user', sessionId: 'gone', uuid: 'g1', parentUuid: null, message };
    expect((await client.importFile(JSON.stringify(deleted), { name: 'gone.jsonl' })).sessions).toBe(0);
  }

  async function expectFolder(data: string, apiKey?: string) {
    const opened = await startTestService({ data, entailer: 'none' });
    try {
      const client = createClient({ url: opened.url, apiKey });
      expect(await client.getRollingSummaries('rolled')).toMatchObject({ everyTurns: 2, summaries: 1 });
      expectSummaryKinds(data);
      const exported = await fetch(`${opened.url}/v1/spaces/default/export`, {
        headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      });
      // Later versions may add kinds of line.
      const frozenLines = readFileSync(join(root, 'export.jsonl'), 'utf8').trimEnd().split('\n');
      const kinds = new Set(frozenLines.map((line) => JSON.parse(line).type));
      const lines = (await exported.text()).trimEnd().split('\n');
      expect(lines.filter((line) => kinds.has(JSON.parse(line).type))).toEqual(frozenLines);
      await expectWhole(client);
      await expectAuditRedone(client, version);
      if (frozen.laterAnswers) await expectLater(opened, apiKey);
    } finally {
      await opened.close();
    }
  }

  test('its data folder opens, with its key', () => expectFolder(join(root, 'data'), frozen.secret));

  test('its backup restores', async () => {
    await restore(join(root, 'backup.gz'), join(root, 'restored'));
    await expectFolder(join(root, 'restored'));
  });

  test('its export imports', async () => {
    const client = createClient({ url: service.url, space: version });
    expect((await client.importFile(readFileSync(join(root, 'export.jsonl')))).warnings).toEqual([]);
    expectSummaryKinds(service.data);
    await expectWhole(client);
  });

  test('every export, operation, field, command and flag is still there', { timeout: 300_000 }, async () => {
    const now = await publicNames(service.url);
    const lines = readFileSync(join(versions, version, 'names.txt'), 'utf8')
      .trimEnd()
      .split(/\r?\n/);
    for (const [group, ...names] of lines.map((line) => line.split('\t'))) {
      expect(now[group], group).toEqual(expect.arrayContaining(names));
    }
  });
});
