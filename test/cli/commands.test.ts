import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { assistant, modelDir, scratchFolder, user } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';

const main = join(import.meta.dirname, '../../dist/cli/main.js');

/** A user with a home folder of their own. */
function newcomer() {
  const home = scratchFolder();
  const env = { ...process.env, HOME: home, USERPROFILE: home, THREADKEEP_DATA: join(home, 'data') };
  for (const name of Object.keys(env)) if (/^(XDG|CLAUDE|CODEX|GEMINI|OPENCLAW|PI)_/.test(name)) delete env[name];
  env.THREADKEEP_MODEL_DIR = modelDir;
  return {
    env,
    write(path: string, text: string) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
    },
    run: (...args: string[]) =>
      new Promise<{ code: number; out: string; err: string }>((resolve) => {
        execFile(process.execPath, [main, ...args], { env, cwd: home }, (error, out, err) =>
          resolve({ code: Number(error?.code ?? 0), out, err }),
        );
      }),
  };
}

const chat = JSON.stringify([user('Which chat server?'), assistant('Mattermost \u001b[31mis the easiest to run.')]);

test('with no path, import finds an agent’s history, and the other commands read it', async () => {
  const { write, run } = newcomer();
  const message = { role: 'user', content: 'My puppy keeps chewing the sofa' };
  const line = { type: 'user', uuid: 'u1', parentUuid: null, sessionId: 'abc123', cwd: '/srv/pets', message };
  write('.claude/projects/-srv-pets/abc123.jsonl', jsonl(line));
  const first = await run('import');
  expect(first).toMatchObject({ code: 0, out: 'New: 1 session, 1 message and 0 summaries.\n' });
  expect(first.err).toMatch(/claude-code.*1 file/);
  expect(JSON.parse((await run('import', '--json')).out)).toEqual({
    sessions: 0,
    messages: 0,
    summaries: 0,
    warnings: [],
  });
  const { hits } = JSON.parse((await run('recall', 'dog destroying furniture', '--json')).out);
  expect(hits).toMatchObject([{ sessionId: 'abc123', messageId: 'u1', project: '/srv/pets' }]);
  expect((await run('sessions')).out).toContain('abc123');
  expect((await run('show', 'abc')).out).toContain(message.content);
  expect(JSON.parse((await run('status', '--json')).out).spaces).toMatchObject([{ backlog: { vectors: 0 } }]);
  expect((await run('delete', 'abc123')).code).toBe(0);
  expect(JSON.parse((await run('sessions', '--json')).out).sessions).toEqual([]);
});

test('a folder gives its transcripts and notes, and a named file that is neither fails alone', async () => {
  const { write, run } = newcomer();
  write('work/chat.json', chat);
  write('work/MEMORY.md', '# Memory\n\n- Deploys are on Fridays\n');
  write('work/README.md', '# Readme\n\n- Not a memory\n');
  write('table.csv', 'a,b\n1,2\n');
  const result = await run('import', 'work', 'table.csv', 'missing.jsonl', '--json', '--no-wait');
  expect(result.code).toBe(1);
  expect(JSON.parse(result.out)).toMatchObject({ sessions: 2, messages: 3 });
  expect(result.err).toMatch(/error: .*table\.csv: This file is not a transcript/);
  expect(result.err).toMatch(/error: .*missing\.jsonl: There is no such file/);
  const { out } = await run('recall', 'mattermost -p');
  expect(out).toContain('Mattermost is the easiest');
  expect(out).not.toContain('\u001b');
});

test('commands go through a running service, which ends cleanly on SIGTERM', async () => {
  const { env, write, run } = newcomer();
  const service = spawn(process.execPath, [main, 'serve', '--port', '0'], { env });
  await once(service.stderr, 'data');
  write('chat.json', chat);
  expect((await run('import', 'chat.json', '--wait')).code).toBe(0);
  expect((await run('status')).out).toContain('running at http://127.0.0.1');
  expect(await run('serve', '--port', '0')).toMatchObject({
    code: 1,
    err: expect.stringContaining('Another Threadkeep'),
  });
  service.kill('SIGTERM');
  expect(await once(service, 'exit')).toEqual([0, null]);
});

test('reading before any import says how to start, and creates nothing', async () => {
  const { env, run } = newcomer();
  expect(await run('recall', 'anything')).toMatchObject({ code: 1, err: expect.stringContaining('threadkeep import') });
  expect(existsSync(env.THREADKEEP_DATA)).toBe(false);
});

test.skipIf(process.platform === 'win32')('import says that it cannot read a pipe', async () => {
  const { code, err } = await newcomer().run('import', '/dev/stdin');
  expect([code, err]).toEqual([1, expect.stringContaining('pipe')]);
});

test.skipIf(process.platform === 'win32')('Ctrl-C leaves no unmasked upload in the data folder', async () => {
  const { env, write } = newcomer();
  write('long.json', JSON.stringify(Array.from({ length: 50_000 }, (_, index) => user(`Fern ${index}`))));
  const child = spawn(process.execPath, [main, 'import', 'long.json', '--no-wait'], { env, cwd: env.HOME });
  const folder = join(env.THREADKEEP_DATA, 'threadkeep-uploads');
  const uploads = () => (existsSync(folder) ? readdirSync(folder) : []);
  await expect.poll(uploads, { timeout: 30_000, interval: 10 }).toHaveLength(1);
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);
  expect(uploads()).toEqual([]);
});
