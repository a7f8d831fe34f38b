import { expect, test } from 'vitest';
import { assistant, filesHolding, sharedService, user } from '../support/service.ts';

const service = sharedService();
const texts = (messages) => messages.map((message) => message.content);
const backlog = async (space) => (await service.call('GET', `${space}/status`)).body.backlog;

test('a session comes back as it was put', async () => {
  const parts = [{ type: 'text', text: 'Bonjour', cache_control: { type: 'ephemeral' } }];
  const usage = { inputTokens: 12, outputTokens: 3 };
  const messages = [
    user('Hello', { id: 'a/1', name: 'Ada', createdAt: '2026-03-01T10:00:00+01:00' }),
    assistant(parts, { id: 'b', model: 'm', usage }),
  ];
  const path = `${encodeURIComponent("it's / 空间")}/sessions/${encodeURIComponent('x/y %z')}`;
  const put = await service.call('PUT', path, { title: 'Greeting', messages });
  expect(put.body).toMatchObject({ id: 'x/y %z', title: 'Greeting', messageCount: 2, summaries: [], nextCursor: null });
  expect(put.body.messages).toEqual([
    { id: 'a/1', role: 'user', name: 'Ada', content: 'Hello', createdAt: '2026-03-01T09:00:00.000Z' },
    { id: 'b', role: 'assistant', content: parts, model: 'm', usage, createdAt: '2026-03-01T09:00:00.000Z' },
  ]);
  expect((await service.call('GET', path)).body).toEqual(put.body);
});

test('putting the same session again changes nothing and queues nothing', async () => {
  const body = { messages: [user('ok'), assistant('done'), user('ok')] };
  const first = await service.call('PUT', 'repeat/sessions/s?wait=true', body);
  expect((await service.call('PUT', 'repeat/sessions/s', body)).body).toEqual(first.body);
  expect(await backlog('repeat')).toEqual({ keywords: 0, vectors: 0 });
  expect(new Set(first.body.messages.map((message) => message.id)).size).toBe(3);
});

test('an edit leaves recall, but stays in the archive and behind its summary', async () => {
  const path = 'edit/sessions/s';
  await service.call('PUT', path, { messages: [user('Use walrus', { id: '1' }), assistant('Fine', { id: '2' })] });
  const summary = await service.call('POST', `${path}/summaries`, { text: 'An animal was chosen.' });
  expect(summary.body).toMatchObject({ firstMessageId: '1', lastMessageId: '2' });
  const edited = await service.call('PUT', `${path}?wait=true`, { messages: [user('Use otter', { id: '1' })] });
  expect(texts(edited.body.messages)).toEqual(['Use otter']);
  const all = await service.call('GET', `${path}?superseded=true`);
  expect(all.body.messages.map(({ content, superseded }) => [content, superseded])).toEqual([
    ['Use walrus', true],
    ['Use otter', undefined],
    ['Fine', true],
  ]);
  const originals = await service.call('GET', `${path}/summaries/${summary.body.id}/messages`);
  expect(texts(originals.body.messages)).toEqual(['Use walrus', 'Fine']);
  const { body } = await service.call('POST', 'edit/recall', { query: 'walrus' });
  expect(body.hits.map((hit) => hit.text)).not.toContain('Use walrus');
});

test('a summary covers its range, is stored once, and must name real messages', async () => {
  const path = 'summaries/sessions/s';
  await service.call('PUT', path, { messages: ['a', 'b', 'c', 'd'].map((id) => user(`text ${id}`, { id })) });
  const summary = { text: 'The middle part', firstMessageId: 'b', lastMessageId: 'c' };
  const { body } = await service.call('POST', `${path}/summaries`, summary);
  await service.call('POST', `${path}/summaries`, summary);
  expect((await service.call('GET', path)).body.summaries).toEqual([body]);
  expect(texts((await service.call('GET', `${path}/summaries/${body.id}/messages`)).body.messages)).toEqual([
    'text b',
    'text c',
  ]);
  for (const wrong of [{ lastMessageId: 'z' }, { firstMessageId: 'd' }]) {
    expect((await service.call('POST', `${path}/summaries`, { ...summary, ...wrong })).status).toBe(422);
  }
});

test('appending tells a retry from something said again', async () => {
  const append = async (...messages) => (await service.call('POST', 'append/sessions/s/messages', { messages })).body;
  const first = await append(user('continue'));
  expect(await append(user('continue'))).toMatchObject({ added: 0, messageIds: first.messageIds });
  await append(assistant('more'));
  expect(await append(user('continue'))).toMatchObject({ added: 1, messageCount: 3 });
  await append(user('x', { id: 'x' }), user('y', { id: 'y' }));
  expect(await append(user('x', { id: 'x' }), user('z', { id: 'z' }))).toMatchObject({ added: 1, messageCount: 6 });
  const { body } = await service.call('GET', 'append/sessions/s');
  expect(texts(body.messages)).toEqual(['continue', 'more', 'continue', 'x', 'y', 'z']);
});

test('messages and sessions are paged by cursor', async () => {
  const numbers = Array.from({ length: 7 }, (_, index) => String(index));
  for (const id of numbers) {
    const createdAt = `2026-01-0${(Number(id) >> 1) + 1}`;
    await service.call('PUT', `paging/sessions/${id}`, { messages: numbers.map((n) => user(n, { id: n, createdAt })) });
  }
  async function allIds(path, field) {
    const ids: string[] = [];
    for (let cursor = ''; cursor !== null; ) {
      const { body } = await service.call('GET', `${path}limit=3&cursor=${cursor}`);
      ids.push(...body[field].map((item) => item.id));
      cursor = body.nextCursor;
    }
    return ids;
  }
  expect(await allIds('paging/sessions?', 'sessions')).toEqual(numbers.toReversed());
  expect(await allIds('paging/sessions/0?', 'messages')).toEqual(numbers);
  expect(await allIds('paging/sessions/0?from=2&', 'messages')).toEqual(numbers.slice(2));
  expect((await service.call('GET', 'paging/sessions?cursor=nonsense')).status).toBe(422);
});

test('a delete with wait leaves no byte of the session on disk', async () => {
  const others = Array.from({ length: 60 }, (_, index) => user(`ordinary message ${index}`));
  await service.call('PUT', 'erase/sessions/kept?wait=true', { messages: others });
  await service.call('PUT', 'erase/sessions/gone?wait=true', { messages: [user('the word is zq7xv9kw')] });
  expect(filesHolding(service.data, 'zq7xv9kw')).not.toEqual([]);
  expect((await service.call('DELETE', 'erase/sessions/gone?wait=true')).status).toBe(204);
  expect(filesHolding(service.data, 'zq7xv9kw')).toEqual([]);
  expect((await service.call('GET', 'erase/sessions/gone')).status).toBe(404);
  expect((await service.call('GET', 'erase/status')).body.passages).toEqual({ keywords: 60, vectors: 60 });

  await service.call('DELETE', 'erase/sessions/kept?wait=true');
  expect((await service.call('POST', 'erase/recall', { query: 'ordinary' })).body).toEqual({ hits: [] });
  await service.call('PUT', 'erase/sessions/new?wait=true', { messages: [user('ordinary again')] });
  expect((await service.call('POST', 'erase/recall', { query: 'ordinary' })).body.hits).toHaveLength(1);
});

test('credentials are masked before they are stored', async () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const { body } = await service.call('PUT', 'mask/sessions/s?wait=true', { messages: [user(`use ${token} here`)] });
  expect(body.messages[0].content).toMatch(/^use \[masked.*\] here$/);
  expect(filesHolding(service.data, token)).toEqual([]);
});

test("OpenAI's tool calls are kept, and found by keyword", async () => {
  const call = { id: 'c', type: 'function', function: { name: 'bash', arguments: '{"command":"kubectl drain n1"}' } };
  await service.call('PUT', 'calls/sessions/s?wait=true', { messages: [assistant(null, { tool_calls: [call] })] });
  const { body } = await service.call('POST', 'calls/recall', { query: 'kubectl' });
  expect(body.hits[0].text).toContain('kubectl drain n1');
});

test('refuses ids that masking makes alike, and a summary id that no URL can name', async () => {
  const messages = ['a1B2', 'c3D4'].map((part) => user(part, { id: `ghp_${part.repeat(9)}` }));
  expect((await service.call('PUT', 'ids/sessions/s', { messages })).body.detail).toContain('used twice');
  await service.call('PUT', 'ids/sessions/s', { messages: [user('Hello')] });
  expect((await service.call('POST', 'ids/sessions/s/summaries', { id: '..', text: 'Hi' })).status).toBe(422);
});
