import fs, { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { agentLogs } from '../support/growing-logs.ts';
import { opencodeStore, prompt, reply, text } from '../support/opencode-sessions.ts';
import { filesHolding, scratchFolder, startTestService, type TestService } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';

const home = scratchFolder();
const settings = { data: scratchFolder(), watch: true, watchSpace: 'me', exclude: ['/work/secret'] };
let service: TestService;

function save(name: string, content: string) {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

let turns = 0;
const turn = (sessionId: string, content: string, cwd = '/work/app') =>
  jsonl({ type: 'user', uuid: `u${++turns}`, parentUuid: `u${turns - 1}`, sessionId, cwd, message: { content } });
const log = (id: string, content: string) => save(`.claude/projects/-work-app/${id}.jsonl`, content);
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 50 });
const status = async () => (await service.call('GET', 'me/sync')).body;
const said = async (id: string) =>
  (await service.call('GET', `me/sessions/${id}`)).body.messages?.map(({ content }) => content);
const sessions = async (query = '') => (await service.call('GET', `me/sessions${query}`)).body.sessions;

/** Resolves once a later change has been stored, and nothing waits. */
async function settled() {
  const id = `marker${turns}`;
  log(id, turn(id, 'marker'));
  await eventually(() => said(id)).toBeDefined();
  await eventually(status).toMatchObject({ pending: 0, caughtUp: true });
}

beforeAll(async () => {
  for (const name of Object.keys(process.env)) {
    if (
      /^(CLAUDE_CONFIG|CODEX|PI_CODING|OPENCLAW|CLAWDBOT|GEMINI_CLI|XDG_(DATA|CONFIG)|CLINE|COPILOT|CONTINUE|QWEN)_|^APPDATA$/.test(
        name,
      )
    )
      vi.stubEnv(name, undefined);
  }
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
  log('early', turn('early', 'written before the start'));
  service = await startTestService(settings);
});
afterAll(() => service.close().finally(vi.unstubAllEnvs));

test('catches up, takes up a folder that appears later, and shows both in its own space only', async () => {
  await eventually(() => said('early')).toEqual(['written before the start']);
  save('.codex/sessions/2026/01/05/rollout-a.jsonl', jsonl(...agentLogs.Codex('later', ['turn'])));
  await eventually(() => said('later')).toContain('answer 0');
  const { watching, lastSyncAt } = await status();
  expect(watching).toContainEqual({ path: join(home, '.codex/sessions'), agent: 'codex', state: 'watching', files: 1 });
  expect(watching.find(({ agent }) => agent === 'pi').state).toBe('missing');
  expect(Date.parse(lastSyncAt)).toBeLessThanOrEqual(Date.now());
  expect((await service.call('GET', 'other/sync')).body).toMatchObject({ watching: [], exclude: [] });
});

test('waits for the rest of a half-written line, which is then findable', async () => {
  const [first, second] = [turn('half', 'first'), turn('half', 'the zeppelin is moored')];
  const path = log('half', first + second.slice(0, 60));
  await eventually(() => said('half')).toEqual(['first']);
  appendFileSync(path, second.slice(60));
  const hits = async () => (await service.call('POST', 'me/recall', { query: 'zeppelin' })).body.hits[0]?.text;
  await eventually(hits).toBe('the zeppelin is moored');
});

test('loses nothing when a log is renamed, truncated, rewritten or deleted', async () => {
  const [one, two, three, four] = ['one', 'two', 'three', 'four'].map((text) => turn('moved', text));
  const path = log('moved', one + two);
  await eventually(() => said('moved')).toHaveLength(2);
  const renamed = path.replace('moved', 'renamed');
  renameSync(path, renamed);
  appendFileSync(renamed, three);
  await eventually(() => said('moved')).toHaveLength(3);
  writeFileSync(renamed, one);
  await settled();
  writeFileSync(renamed, three + four);
  await eventually(() => said('moved')).toHaveLength(4);
  rmSync(renamed);
  await settled();
  expect(await said('moved')).toEqual(['one', 'two', 'three', 'four']);
});

test.each([
  ['with times', (day) => ({ timestamp: `2026-01-0${day}T10:00:00Z` })],
  ['with one time for all', () => ({ timestamp: '2026-01-01T10:00:00Z' })],
  ['without times', () => ({})],
])('a log %s that is emptied and goes on continues its session', async (name, timeOf) => {
  const id = `emptied${name.length}`;
  const lines = [1, 2, 3, 4, 5].map((day) => jsonl({ ...JSON.parse(turn(id, `day ${day}`)), ...timeOf(day) }));
  const path = log(id, lines[0] + lines[1]);
  await eventually(() => said(id)).toHaveLength(2);
  writeFileSync(path, '');
  appendFileSync(path, lines[2] + lines[3]);
  await eventually(() => said(id)).toHaveLength(4);
  appendFileSync(path, lines[4]);
  await eventually(() => said(id)).toEqual(['day 1', 'day 2', 'day 3', 'day 4', 'day 5']);
});

const at = (second: number) => new Date(Date.UTC(2026, 2, 2, 0, 0, second)).toISOString();
const roleOf = (index: number) => (index % 2 ? 'assistant' : 'user');
test.each([
  [
    '.codex/sessions/2026/03/02/rollout-b.jsonl',
    (id) => ({ timestamp: at(0), type: 'session_meta', payload: { id, cwd: '/work/app' } }),
    (text, index) => ({
      timestamp: at(index),
      type: 'response_item',
      payload: {
        type: 'message',
        role: roleOf(index),
        content: [{ type: index % 2 ? 'output_text' : 'input_text', text }],
      },
    }),
  ],
  [
    '.pi/agent/sessions/app/b.jsonl',
    (id) => ({ type: 'session', version: 3, id, cwd: '/work/app', timestamp: at(0) }),
    (text, index) => ({
      type: 'message',
      id: `e${index}`,
      parentId: index ? `e${index - 1}` : null,
      timestamp: at(index),
      message: { role: roleOf(index), content: [{ type: 'text', text }] },
    }),
  ],
  [
    '.gemini/tmp/app/chats/session-b.jsonl',
    (sessionId) => ({ sessionId, projectHash: 'abc', startTime: at(0), kind: 'main' }),
    (content, index) => ({ id: `g${index}`, timestamp: at(index), type: index % 2 ? 'gemini' : 'user', content }),
  ],
])('%s goes on without its first line', async (name, header, line) => {
  const id = `headless-${name.split('/')[0].slice(1)}`;
  const texts = ['one', 'two', 'three', 'four', 'five', 'six'];
  const lines = texts.map((text, index) => jsonl(line(text, index)));
  const path = save(name, jsonl(header(id)) + lines[0] + lines[1]);
  await eventually(() => said(id)).toHaveLength(2);
  writeFileSync(path, lines[2] + lines[3]);
  await eventually(() => said(id)).toHaveLength(4);
  appendFileSync(path, lines[4] + lines[5]);
  await eventually(() => said(id)).toEqual(texts);
});

test('the parts of a log are put in order, whichever is imported first', async () => {
  const [first, second, third] = [1, 2, 3].map((day) =>
    jsonl({ ...JSON.parse(turn('parts', `day ${day}`)), timestamp: `2026-01-0${day}T10:00:00Z` }),
  );
  for (const part of [third, first, second]) await service.call('POST', 'me/imports?name=part.jsonl', part);
  expect(await said('parts')).toEqual(['day 1', 'day 2', 'day 3']);
});

test("follows a note through an editor's saves and a rename", async () => {
  const path = save('.claude/projects/-work-app/memory/style.md', '# Style\n\nUse tabs.');
  const notes = async () => Promise.all((await sessions('?source=notes')).map(({ id }) => said(id)));
  await eventually(notes).toEqual([['# Style\n\nUse tabs.']]);
  for (const text of ['# Style\n\nUse spaces.', '# Style\n\nUse both.']) {
    writeFileSync(`${path}.tmp`, text);
    renameSync(`${path}.tmp`, path);
    await eventually(notes).toEqual([[text]]);
  }
  renameSync(path, path.replace('style', 'layout'));
  await settled();
  writeFileSync(path, '# New\n\nAnother note.');
  await eventually(async () => (await notes()).sort()).toEqual([['# New\n\nAnother note.'], ['# Style\n\nUse both.']]);
});

test('follows an OpenClaw store that is in use', async () => {
  const store = new Sqlite(save('.openclaw/agents/main/agent/openclaw-agent.sqlite', ''));
  store.pragma('journal_mode = WAL');
  store.exec('create table transcript_events (session_id, seq, event_json, created_at, primary key (session_id, seq))');
  const insert = store.prepare("insert or ignore into transcript_events values ('claw', ?, ?, 0)");
  for (const length of [6, 7, 8]) {
    for (const [seq, event] of agentLogs.pi('claw', Array(length).fill('turn')).entries())
      insert.run(seq, JSON.stringify(event));
    await eventually(() => said('claw')).toHaveLength(length * 2);
  }
  store.close();
  expect(await sessions('?source=openclaw')).toHaveLength(1);
});

test("follows opencode's store, where a reply counts once it is complete, and keeps what was undone", async () => {
  const { db, put } = opencodeStore(save('.local/share/opencode/opencode.db', ''), 'wombat');
  const stored = async () => (await service.call('GET', 'me/sessions/ses_a?superseded=true')).body.messages;
  put('ses_a', prompt('m1', text('Prune?')), reply('m2', [text('In')], { time: { created: 1 } }));
  await eventually(() => said('ses_a')).toEqual(['Prune?']);
  put('ses_a', reply('m2', [text('In March.')]), prompt('m3', text('Graft?')), reply('m4', [text('In May.')]));
  await eventually(() => said('ses_a')).toEqual(['Prune?', 'In March.', 'Graft?', 'In May.']);
  db.exec("delete from message where id > 'm2'");
  put('ses_a', prompt('m5', text('Water?')), reply('m6', [text('Weekly.')]));
  await eventually(() => said('ses_a')).toEqual(['Prune?', 'In March.', 'Water?', 'Weekly.']);
  db.close();
  expect((await stored()).filter(({ superseded }) => superseded)).toMatchObject([{ id: 'm3' }, { id: 'm4' }]);
  expect(await sessions('?source=opencode')).toHaveLength(1);
});

test('reads a log that never rests, and others beside it', async () => {
  const path = log('busy', '');
  const timer = setInterval(() => appendFileSync(path, turn('busy', 'more')), 5);
  try {
    await eventually(async () => (await said('busy'))?.length).toBeGreaterThan(50);
    log('quiet', turn('quiet', 'heard'));
    await eventually(() => said('quiet')).toEqual(['heard']);
  } finally {
    clearInterval(timer);
  }
});

test('stores nothing of an excluded project, watched or uploaded', async () => {
  const hidden = turn('hidden', 'quokka plans', '/work/secret/api');
  const queued = jsonl({ type: 'queue-operation', operation: 'enqueue', content: 'quokka', sessionId: 'hidden' });
  const path = log('hidden', queued);
  save('.claude/projects/-work-secret/memory/MEMORY.md', '# Plans\n\nquokka');
  await settled();
  appendFileSync(path, hidden);
  await settled();
  const { body } = await service.call('POST', 'me/imports', hidden);
  expect(body).toMatchObject({ messages: 0, warnings: [expect.stringContaining('excluded')] });
  for (const text of ['quokka', 'work/secret', 'work-secret']) expect(filesHolding(service.data, text)).toEqual([]);
});

test('lists a file that is no transcript until it is mended', async () => {
  const path = log('junk', '{"colour":"red"}\n');
  await eventually(async () => (await status()).problems).toEqual([
    { path, message: expect.stringContaining('not a transcript') },
  ]);
  log('junk', turn('junk', 'mended'));
  await eventually(status).toMatchObject({ problemCount: 0 });
});

test('a deleted session stays deleted, and a restart reads only what changed', async () => {
  const [gone, kept] = [log('gone', turn('gone', 'forget me')), log('kept', turn('kept', 'before'))];
  await settled();
  await service.call('DELETE', 'me/sessions/gone');
  await service.call('PUT', 'me/sessions/early', { title: 'mine', messages: [] });
  await service.close();
  appendFileSync(gone, turn('gone', 'and this'));
  appendFileSync(kept, turn('kept', 'while stopped'));
  service = await startTestService(settings);
  await settled();
  expect(await said('kept')).toEqual(['before', 'while stopped']);
  expect(await said('gone')).toBeUndefined();
  // Reading its file again would have put its message back.
  expect(await said('early')).toEqual([]);
});

test('watches named paths, and not the data folder within them', async () => {
  await service.close();
  const [folder, note] = [scratchFolder(), join(scratchFolder(), 'ideas.md')];
  service = await startTestService({ data: join(folder, 'data'), watch: [folder, note], watchSpace: 'me' });
  writeFileSync(join(folder, 'chat.jsonl'), turn('named', 'hello'));
  writeFileSync(note, '# Ideas\n\nA kite.');
  await eventually(sessions).toHaveLength(2);
  await eventually(async () => (await status()).watching.map(({ files }) => files)).toEqual([1, 1]);
});

test('names the limit to raise when the system has no watches left, and goes on by searching', async () => {
  await service.close();
  const refuse = vi.spyOn(fs, 'watch').mockImplementation(() => {
    throw Object.assign(new Error('no space left'), { code: 'ENOSPC' });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    refuse.mockRestore();
    syncBuiltinESMExports();
  });
  const folder = scratchFolder();
  service = await startTestService({ watch: [folder], watchSpace: 'me' });
  await eventually(status).toMatchObject({
    watching: [{ state: 'polling' }],
    problems: [{ path: folder, message: expect.stringContaining('fs.inotify.max_user_watches') }],
  });
  writeFileSync(join(folder, 'chat.jsonl'), turn('polled', 'hello'));
  await eventually(() => said('polled')).toEqual(['hello']);
});
