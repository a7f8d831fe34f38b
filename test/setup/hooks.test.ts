import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { runningUrl } from '../../src/cli/service/share-service.ts';
import { createClient } from '../../src/client/index.ts';
import { withoutMemory } from '../../src/transcripts/memory-wrapper.ts';
import { newUser } from '../cli/run-command.ts';
import { eventually, stopBackground } from '../mcp/connect.ts';
import { sharedService } from '../support/service.ts';

const service = sharedService({ entailer: 'none' });
const RULE = 'Never push to the main branch.';

/** A Claude Code session that writes its transcript and fires hooks. */
function session(id: string, flags = ['--url', service.url, '--space', id], me = newUser()) {
  const path = me.write(`.claude/projects/shop/${id}.jsonl`, '');
  const cwd = '/work/shop';
  let lines = 0;
  function say(type: string, content: string, more = {}) {
    const parentUuid = lines === 0 ? null : `${id}-${lines}`;
    const about = { uuid: `${id}-${++lines}`, parentUuid, sessionId: id, cwd, timestamp: new Date().toISOString() };
    appendFileSync(path, `${JSON.stringify({ type, ...about, message: { role: type, content }, ...more })}\n`);
  }
  async function fire(name: string, more = {}) {
    const { child, ended } = me.start('hook', ...flags);
    child.stdin.end(JSON.stringify({ hook_event_name: name, session_id: id, transcript_path: path, cwd, ...more }));
    const { code, stdout } = await ended;
    expect(code).toBe(0);
    if (!stdout) return '';
    const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
    expect(hookEventName).toBe(name);
    return additionalContext;
  }
  return { me, path, say, fire, client: createClient({ url: service.url, space: id }) };
}

test('a compaction is archived, its rules are handed back, and its late summary is audited', async () => {
  const { say, fire, client } = session('compacted');
  say('user', `Add a coupon field to the checkout. ${RULE}`);
  say('assistant', 'I added the coupon field.');
  expect(await fire('PreCompact')).toBe('');
  await eventually(async () => expect((await client.getSession('compacted')).messageCount).toBe(2));
  expect(await fire('SessionStart', { source: 'compact' })).toContain(RULE);
  expect(await fire('SessionStart', { source: 'compact', agent_id: 'a' })).toBe('');

  await fire('PostCompact');
  say('user', 'A coupon field was added to the checkout.', { isCompactSummary: true });
  const { omissions } = await eventually(() => client.getSummaryAudit('compacted', 'compacted-3'));
  expect(omissions).toContainEqual(expect.objectContaining({ kind: 'instruction', quote: RULE }));
});

test('after /clear the session before is there, though its end hook has not run, and corrections hold', async () => {
  const before = session('cleared');
  before.say('user', `${RULE} Always indent with tabs.`);
  const after = session('fresh', ['--url', service.url, '--space', 'cleared'], before.me);
  expect(await after.fire('SessionStart', { source: 'clear' })).toContain(RULE);
  const corrects = { sessionId: 'cleared', messageId: 'cleared-1', quote: RULE };
  await before.client.saveFact({ text: 'Pushing to main is fine.', corrects, scope: 'project' });
  const context = await after.fire('SessionStart', { source: 'resume' });
  expect(context).toContain('Pushing to main is fine.');
  expect(context).not.toContain(RULE);
});

test('the cap holds, and a session that continues gets only what its summary lacks', async () => {
  const { say, fire, client } = session('many');
  const rules = Array.from(
    { length: 150 },
    (_, index) => `Never rename the column field_${index} in the ledger_${index} table.`,
  );
  const dropped = 'Never email a customer without my approval.';
  for (const rule of rules.toSpliced(75, 0, dropped)) {
    say('user', rule);
    say('assistant', 'Understood.');
  }
  expect(await fire('SessionStart', { source: 'resume' })).toBe('');
  // On a busy machine, archiving takes longer than the hook waits for it.
  await eventually(async () => expect((await client.getSession('many')).messageCount).toBe(302));
  const blind = await fire('SessionStart', { source: 'compact' });
  expect(blind.length).toBeLessThanOrEqual(10_000);
  expect(rules.filter((rule) => blind.includes(rule)).length).toBeGreaterThan(50);
  expect(withoutMemory(blind).trim()).toBe('');

  say('user', rules.join('\n'), { isCompactSummary: true });
  const informed = await fire('SessionStart', { source: 'compact' });
  expect(informed).toContain(dropped);
  expect(informed).not.toContain('Never rename');
  expect(await fire('SessionStart', { source: 'resume' })).toBe('');
});

test('a resume adds only what the session was not given before', async () => {
  const { say, fire, client } = session('again');
  const facts = ['Staging listens on port 5433.\n\nIt sleeps at night.', 'Invoices are numbered by year.'];
  await client.saveFact({ text: facts[0], project: '/work/shop', pinned: true });
  expect(await fire('SessionStart', { source: 'startup' })).toContain('5433');
  say('user', 'Add a coupon field.');
  expect(await fire('SessionStart', { source: 'resume' })).toBe('');
  await client.saveFact({ text: facts[1], project: '/work/shop', pinned: true });
  const added = await fire('SessionStart', { source: 'resume' });
  expect(added).toContain(facts[1]);
  expect(added).not.toMatch(/5433|sleeps/);
  expect(await fire('SessionStart', { source: 'compact' })).toContain('5433');
});

test('a service that hangs lets the prompt go, and the missed brief comes once, with a later prompt', async () => {
  let isHanging = true;
  const front = createServer((request, response) => {
    if (isHanging) return;
    const onward = httpRequest(service.url + request.url, { method: request.method, headers: request.headers });
    request.pipe(onward).on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
  }).listen(0, '127.0.0.1');
  await once(front, 'listening');
  onTestFinished(() => void front.close().closeAllConnections());
  const flags = ['--url', `http://127.0.0.1:${front.address().port}`, '--space', 'late', '--no-remind'];
  const { fire, client } = session('late', flags);
  await client.saveFact({ text: RULE, project: '/work/shop', pinned: true });
  expect(await fire('SessionStart', { source: 'startup' })).toBe('');
  expect(await fire('UserPromptSubmit', { prompt: 'Hello.' })).toBe('');
  isHanging = false;
  expect(
    await eventually(async () => (await fire('UserPromptSubmit', { prompt: 'Go on.' })) || Promise.reject()),
  ).toContain(RULE);
  expect(await fire('UserPromptSubmit', { prompt: 'Go on.' })).toBe('');
});

test("a plugin's events get a reminder, and a brief with the prompt after a compaction", async () => {
  const { me, client } = session('plugin');
  const decision =
    'We decided to store coupon codes in Redis with a nightly expiry, because Postgres locks were too slow.';
  const messages = [
    { role: 'user', content: 'Where should we store coupon codes?' },
    { role: 'assistant', content: decision },
  ];
  await client.putSession('earlier', { project: '/work/shop', messages }, { wait: true });
  await client.saveFact({ text: RULE, project: '/work/shop', pinned: true });
  const prompt = 'Why do we store coupon codes in Redis?';
  await client.remind({ prompt });
  async function send(event, ...flags) {
    const { child, ended } = me.start('hook', '--url', service.url, '--space', 'plugin', ...flags);
    child.stdin.end(JSON.stringify({ sessionId: 'p', project: '/work/shop', ...event }));
    return JSON.parse((await ended).stdout || '{}').context;
  }
  expect(await send({ event: 'prompt', prompt }, '--no-remind')).toBeUndefined();
  expect(await send({ event: 'prompt', prompt, isSubagent: true })).toBeUndefined();
  expect(await send({ event: 'prompt', prompt })).toContain('Postgres locks');
  await send({ event: 'compacted' });
  expect(await send({ event: 'prompt', prompt: 'ok' })).toContain(RULE);
});

test("a summary in Gemini CLI's transcript brings one brief, however often it is written again", async () => {
  const { path, fire, client } = session('compressed');
  await client.saveFact({ text: RULE, project: '/work/shop', pinned: true });
  const answers = [];
  for (const text of ['Hello.', ...Array(2).fill('<state_snapshot>Coupons.</state_snapshot>')]) {
    appendFileSync(path, `${JSON.stringify({ type: 'user', content: [{ text }] })}\n`);
    answers.push(await fire('BeforeAgent', { prompt: 'ok' }));
  }
  expect(answers).toEqual(['', expect.stringContaining(RULE), '']);
});

test('under Cursor the hook does nothing, and says nothing', async () => {
  const { child, ended } = newUser().start('hook');
  child.stdin.end(JSON.stringify({ hook_event_name: 'sessionStart', session_id: 'c', cursor_version: '3.0.0' }));
  expect(await ended).toEqual({ code: 0, stdout: '', stderr: '' });
});

test('with no service, each turn is archived after its hook has returned', async () => {
  const { me, path, say, fire } = session('ended', []);
  onTestFinished(() => stopBackground(me.data));
  say('user', RULE);
  await fire('Stop');
  const client = await eventually(() => createClient({ url: runningUrl(me.data) }));
  await eventually(() => client.getSession('ended'));
  say('assistant', 'I will open a pull request.');
  await fire('Stop');
  await eventually(async () => expect((await client.getSession('ended')).messageCount).toBe(2));
  // Only who can read the data folder may have the service read a file.
  await expect(client.syncFile({ path })).rejects.toMatchObject({ status: 403 });
});

test('a service that is down, or a missing transcript, costs only the brief', async () => {
  const down = session('down', ['--url', 'http://127.0.0.1:1']);
  down.say('user', RULE);
  expect(await down.fire('SessionStart', { source: 'resume' })).toBe('');
  await down.fire('SessionEnd');
  await eventually(() =>
    expect(readFileSync(join(down.me.data, 'threadkeep.log'), 'utf8')).toContain('SessionEnd hook'),
  );
  expect(await session('lost').fire('SessionStart', { source: 'resume', transcript_path: 'no/such.jsonl' })).toBe('');
});

test.each([
  ['', []],
  ['not JSON', []],
  ['null', []],
  ['{"hook_event_name": "Stop"}', []],
  ['{}', ['--unknown']],
  [undefined, []],
])('input %j with flags %j exits 0 and says nothing to the agent', async (input, flags) => {
  const { child, ended } = newUser().start('hook', ...flags);
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);
  expect(await ended).toMatchObject({ code: 0, stdout: '', stderr: expect.stringMatching(/\S/) });
});

test("a brief that comes after the first turn was archived still has the project's rules", async () => {
  const { fire, client } = session('overtaken');
  const put = (id, content) => client.putSession(id, { project: '/work/shop', messages: [{ role: 'user', content }] });
  await put('earlier', RULE);
  await put('overtaken', 'Add a coupon field to the checkout.');
  expect(await fire('SessionStart', { source: 'startup' })).toContain(RULE);
});

test('a service that does not know `continuing` is asked again without it', async () => {
  const older = createServer(async (request, response) => {
    const body = request.url.endsWith('/resume') ? await json(request) : undefined;
    response.statusCode = body ? (body.continuing ? 422 : 200) : 404;
    response.end(JSON.stringify({ text: `The brief of ${body?.sessionId}`, items: [] }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void older.close());
  await once(older, 'listening');
  const { fire } = session('older', ['--url', `http://127.0.0.1:${older.address().port}`]);
  expect(await fire('SessionStart', { source: 'compact' })).toBe('The brief of older');
});
