// Each kind of worker is stopped with SIGSTOP, under a real service and with the real limits.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { describe, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { announcedUrl } from '../../src/store/announcement.ts';
import { newUser } from '../cli/run-command.ts';
import { assistant, user } from '../support/service.ts';

const soon = { timeout: 100_000, interval: 50 };
const lines = (from: number, to: number, filler = '') =>
  Array.from(
    { length: to - from },
    (_, n) => `${JSON.stringify(user(`Entry ${from + n} of the log.${filler}`))}\n`,
  ).join('');

async function serving({ expect, onTestFinished }, variables = {}, prepare = (_person) => {}) {
  const person = newUser({ THREADKEEP_ENTAILER: 'nli-deberta-v3-xsmall', ...variables });
  prepare(person);
  const { child, ended } = person.start('serve', '--port', '0');
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  await expect.poll(() => announcedUrl(person.data), soon).toBeTruthy();
  const url = announcedUrl(person.data);
  const client = createClient({ url });
  const post = async (path: string, body = {}) => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  };
  async function stop(pattern: string) {
    const find = () => Number(execFileSync('pgrep', ['-P', `${child.pid}`, '-f', pattern], { encoding: 'utf8' }));
    await expect.poll(find, { ...soon, interval: 10 }).toBeGreaterThan(0);
    const pid = find();
    process.kill(pid, 'SIGSTOP');
    return pid;
  }
  const expectWarning = (pattern: RegExp) =>
    expect.poll(async () => `${(await client.status()).warnings}`, soon).toMatch(pattern);
  return { person, client, post, stop, expectWarning };
}

describe.skipIf(process.platform === 'win32').concurrent('a stopped worker', { timeout: 300_000 }, () => {
  test('of a query model costs recall a warning, until it is replaced', async (t) => {
    const { person, client, stop, expectWarning } = await serving(t);
    await client.putSession(
      'a',
      {
        messages: [user('The ferry leaves at nine.'), user('A ferry is late.')],
      },
      { wait: true },
    );
    const ask = () => client.recall({ query: 'ferry', mode: 'best' });
    await t.expect.poll(async () => (await ask()).warnings, soon).toBeUndefined();
    await stop('query-worker.*"embedding"');
    await stop('query-worker.*"reranking"');
    const { hits, warnings } = await ask();
    t.expect(hits[0].text).toContain('ferry');
    t.expect(warnings).toEqual([t.expect.stringContaining('keyword only'), t.expect.stringContaining('fast mode')]);
    await expectWarning(/embedding worker is not responding/);
    await t.expect.poll(async () => (await ask()).warnings, soon).toBeUndefined();
    t.expect((await person.run('status')).stderr).toMatch(/The embedding worker did not run for 10 s/);
  });

  test('of the index is replaced, and a write that waits is answered', async (t) => {
    const { client, stop, expectWarning } = await serving(t);
    await client.putSession('a', { messages: [user('first')] }, { wait: true });
    await stop('index-worker');
    const written = client.putSession('b', { messages: [user('second')] }, { wait: true });
    await expectWarning(/index worker is not responding/);
    await written;
    t.expect(await client.spaceStatus()).toMatchObject({ passages: { keywords: 2, vectors: 2 } });
  });

  test('of imports is replaced, and an import that had not begun goes through', async (t) => {
    const { client, stop, expectWarning } = await serving(t);
    await client.importFile(Buffer.from(lines(0, 2)), { name: 'a.jsonl' });
    await stop('import-worker');
    t.expect(await client.importFile(Buffer.from(lines(2, 5)), { name: 'b.jsonl' })).toMatchObject({ messages: 3 });
    await expectWarning(/import worker did not run/);
  });

  test('of imports fails the import under way, and a second run stores the rest', async (t) => {
    const { client, stop } = await serving(t, { THREADKEEP_MAX_BACKLOG: '20' });
    const log = Buffer.from(lines(0, 600, ' '.repeat(300)));
    await client.putSession('a', { messages: [user('first')] }, { wait: true });
    await stop('index-worker');
    const outcome = client.importFile(log, { name: 'b.jsonl' }).catch((error) => error);
    await t.expect.poll(async () => (await client.spaceStatus()).messages, soon).toBeGreaterThan(1);
    await stop('import-worker');
    t.expect(await outcome).toMatchObject({ status: 503, message: t.expect.stringContaining('run the import again') });
    await client.importFile(log, { name: 'b.jsonl' });
    t.expect(await client.spaceStatus()).toMatchObject({ messages: 601 });
  });

  test('of live sync is replaced, and the log is read on', async (t) => {
    let log: string;
    const { client, stop } = await serving(t, { THREADKEEP_WATCH: 'logs' }, (person) => {
      log = person.write('logs/a.jsonl', lines(0, 2));
    });
    const stored = async () => (await client.spaceStatus()).messages;
    await t.expect.poll(stored, soon).toBe(2);
    await stop('sync-worker');
    appendFileSync(log, lines(2, 5));
    await t.expect.poll(stored, { timeout: 45_000 }).toBe(5);
  });

  test('of doctor is replaced, and the check ends', async (t) => {
    const { post, stop, expectWarning } = await serving(t);
    const [report] = await Promise.all([post('/v1/doctor'), stop('check-worker')]);
    t.expect(report.body).toMatchObject({ healthy: true });
    await expectWarning(/check worker did not run/);
  });

  test('of an audit is replaced, and the audit ends', async (t) => {
    const { post, stop, expectWarning } = await serving(t);
    const messages = [user('Use port 5432.'), assistant('The sky is wide, and the sea is deep. '.repeat(1400))];
    const summary = 'The database listens on a port that the user chose.';
    // Only a long conversation is read in a worker, and only a short one is sure to need the model.
    const audits = [messages, messages.slice(0, 1)].map((some) => post('/v1/audit', { messages: some, summary }));
    await Promise.all([stop('points-worker'), stop('query-worker.*"entailment"')]);
    t.expect((await Promise.all(audits)).map(({ status }) => status)).toEqual([200, 200]);
    await expectWarning(/points worker did not run/);
    await expectWarning(/entailment worker did not run/);
  });
});
