import { expect, test } from 'vitest';
import { assistant, filesHolding, sharedService, user } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';
import { zipOf } from '../support/zip-of.ts';

const service = sharedService();
const upload = async (space, file, name = '') => {
  const bytes = typeof file === 'string' ? file : JSON.stringify(file);
  return (await service.call('POST', `${space}/imports?wait=true&name=${encodeURIComponent(name)}`, bytes)).body;
};
const counts = (sessions, messages, summaries = 0) => ({ sessions, messages, summaries, warnings: [] });
async function conversations(space) {
  const { sessions } = (await service.call('GET', `${space}/sessions`)).body;
  const read = await Promise.all(sessions.map(({ id }) => service.call('GET', `${space}/sessions/${id}`)));
  return read.map(({ body }) => body.messages.map((message) => message.content).join(' ')).sort();
}

const line = (n: number, type: string, content: unknown, more = {}) => ({
  type,
  uuid: `u${n}`,
  parentUuid: n > 1 ? `u${n - 1}` : null,
  sessionId: 'log',
  timestamp: `2026-02-01T10:00:0${n}Z`,
  cwd: '/srv/shop',
  gitBranch: 'main',
  message: { role: type, content },
  ...more,
});
const log = [
  line(1, 'user', 'Never push to the release branch'),
  line(2, 'assistant', [{ type: 'text', text: 'Understood' }]),
  line(3, 'system', undefined, { subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: 'u2' }),
  line(4, 'user', 'A rule about branches was agreed.', { isCompactSummary: true }),
  line(5, 'user', 'Now fix the cart'),
];

test('a log is imported once, grows by its new messages, and survives a shorter copy', async () => {
  expect(await upload('log', jsonl(...log.slice(0, 2)))).toEqual(counts(1, 2));
  expect(await upload('log', jsonl(...log))).toEqual(counts(0, 1, 1));
  expect(await upload('log', jsonl(...log))).toEqual(counts(0, 0));
  expect(await upload('log', jsonl(log[0]))).toEqual(counts(0, 0));
  const { body } = await service.call('GET', 'log/sessions/log');
  expect(body).toMatchObject({ source: 'claude-code', project: '/srv/shop', gitBranch: 'main', messageCount: 3 });
  const originals = await service.call('GET', `log/sessions/log/summaries/${body.summaries[0].id}/messages`);
  expect(originals.body.messages.map((message) => message.role)).toEqual(['user', 'assistant']);
  const { hits } = (await service.call('POST', 'log/recall', { query: 'rule agreed', source: 'claude-code' })).body;
  expect(hits[0]).toMatchObject({ kind: 'summary', messageId: body.summaries[0].id });
});

test('a damaged line is named, and the rest goes in', async () => {
  const result = await upload('damaged', `${jsonl(log[0])}{"type": "assis\n${jsonl(log[1])}`, 'a.jsonl');
  expect(result).toMatchObject({ messages: 2, warnings: [expect.stringMatching(/^a\.jsonl: line 2 /)] });
});

test('a file that is no transcript says so, and creates nothing', async () => {
  expect(await upload('none', 'name,age\nx,3\n')).toMatchObject({
    status: 422,
    detail: expect.stringContaining('not a transcript'),
  });
  const { spaces } = (await service.call('GET', '/v1/status')).body;
  expect(spaces.map(({ space }) => space)).not.toContain('none');
});

test('chats without ids are told apart by their messages', async () => {
  const opening = [user('Hi'), assistant('Hello')];
  const [tea, coffee] = ['tea', 'coffee'].map((drink) => [...opening, user(drink), assistant(`one ${drink}`)]);
  expect(await upload('plain', tea.slice(0, 3))).toEqual(counts(1, 3));
  expect(await upload('plain', tea)).toEqual(counts(0, 1));
  expect(await upload('plain', coffee)).toEqual(counts(1, 4));
  for (const again of [tea, coffee, opening]) expect(await upload('plain', again)).toEqual(counts(0, 0));
  expect(await conversations('plain')).toEqual(['Hi Hello coffee one coffee', 'Hi Hello tea one tea']);
});

test('a chat edited in place is updated, and another saved over it is kept beside it', async () => {
  const chat = [user('a'), assistant('b'), user('c'), assistant('d')];
  await upload('edited', chat, '/chats/x.json');
  expect(await upload('edited', chat.with(1, assistant('B')), '/chats/x.json')).toEqual(counts(0, 1));
  expect(await upload('edited', [user('p'), assistant('q')], '/chats/x.json')).toEqual(counts(1, 2));
  expect(await conversations('edited')).toEqual(['a B c d', 'p q']);
});

test('an import can explain why its sessions grew by less than its messages', async () => {
  const chat = [user('a'), assistant('b'), user('c'), assistant('d')];
  await upload('explained', chat, '/x.json');
  const edited = JSON.stringify([...chat.with(3, assistant('D')), user('e')]);
  const { body } = await service.call('POST', 'explained/imports?name=/x.json&explain=true', edited);
  expect(body).toMatchObject({ messages: 2, superseded: 1 });
});

test('a note replaces its earlier version, section by section', async () => {
  const note = (port) => `# Memory\n\n## Database\n\n- Postgres listens on ${port}\n\n## Style\n\n- Tabs\n`;
  expect(await upload('notes', note(5433), '/p/MEMORY.md')).toEqual(counts(1, 2));
  expect(await upload('notes', note(6544), '/p/MEMORY.md')).toEqual(counts(0, 1));
  const { hits } = (await service.call('POST', 'notes/recall', { query: 'postgres port' })).body;
  expect(hits.map((hit) => hit.kind)).toEqual(['note', 'note']);
  expect(hits[0].text).toContain('6544');
});

test('an import masks credentials, and leaves no copy of the upload', async () => {
  const token = `ghp_${'z9Y8x7'.repeat(6)}`;
  await upload('secret', [user(`token ${token}`), assistant('noted')]);
  expect(await conversations('secret')).toEqual([expect.stringContaining('[masked')]);
  expect(filesHolding(service.data, token)).toEqual([]);
});

const piLog = (id, compaction) =>
  jsonl(
    { type: 'session', id },
    { type: 'message', id: 'a', message: user('Water the ferns') },
    { type: 'compaction', summary: 'Ferns', ...compaction },
  );

test('a compaction that kept every message has no originals', async () => {
  expect(await upload('kept', piLog('s', { id: 'c', firstKeptEntryId: 'a' }))).toEqual(counts(1, 1, 1));
  expect((await service.call('GET', 'kept/sessions/s/summaries/c')).body.lastMessageId).toBeNull();
  expect((await service.call('GET', 'kept/sessions/s/summaries/c/messages')).body.messages).toEqual([]);
});

test('a session or summary whose id no URL can name is still read and deleted', async () => {
  for (const odd of ['.', '..', 'x'.repeat(600), '\ud800']) {
    expect(await upload('odd', piLog(odd, { id: odd }))).toEqual(counts(1, 1, 1));
    expect(await upload('odd', piLog(odd, { id: odd }))).toEqual(counts(0, 0));
    const [{ id }] = (await service.call('GET', 'odd/sessions')).body.sessions;
    const [summary] = (await service.call('GET', `odd/sessions/${id}`)).body.summaries;
    expect((await service.call('GET', `odd/sessions/${id}/summaries/${summary.id}`)).body.text).toBe('Ferns');
    expect((await service.call('DELETE', `odd/sessions/${id}`)).status).toBe(204);
  }
});

test('a ZIP with nothing readable says why', async () => {
  const body = await zipOf({ 'conversations.json': Buffer.from(JSON.stringify([user('Tea?')]), 'utf16le') });
  const response = await fetch(`${service.url}/v1/spaces/zip/imports`, { method: 'POST', body });
  expect(await response.json()).toMatchObject({
    status: 422,
    detail: expect.stringMatching(/conversations\.json: .*UTF-16/),
  });
});
