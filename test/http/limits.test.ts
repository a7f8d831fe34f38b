import { once } from 'node:events';
import { createServer, request } from 'node:http';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { checkJsonShape } from '../../src/http/check-json-shape.ts';
import { sharedService, startTestService, user } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';

const service = sharedService({ maxBacklog: 20 });
const json = { 'content-type': 'application/json' };

test.each(['recall', 'mcp'])('an endless chunked body for %s is refused', async (route) => {
  const sent = request(`${service.url}/v1/spaces/s/${route}`, { method: 'POST', headers: json });
  const chunk = Buffer.alloc(2 ** 20, ' ');
  sent.on('drain', () => sent.write(chunk)).write(chunk);
  const [response] = await once(sent, 'response');
  sent.on('error', () => {}).destroy();
  expect(response.statusCode).toBe(413);
});

test.each([
  ['nest', '['.repeat(1000)],
  ['A list may hold', `{"messages":[${'{},'.repeat(200_000)}{}]}`],
  ['JSON values', `[${`[${'0,'.repeat(100_000)}0],`.repeat(31)}0]`],
])('a costly body is refused before it is parsed: %s', async (detail, body) => {
  for (const route of ['recall', 'mcp']) {
    const reply = await service.call('POST', `s/${route}`, body, json);
    expect(reply.body).toMatchObject({ status: 422, detail: expect.stringContaining(detail) });
  }
});

test.each(['{}', '{"role":"user"}'])('a body with countless faults is refused: %s', async (message) => {
  const body = `{"messages":[${Array(190_000).fill(message)}]}`;
  expect((await service.call('PUT', 's/sessions/a', body, json)).status).toBe(422);
});

test('only brackets outside strings count as nesting', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', '[', ']', '{', ',') });
  const property = fc.property(text, fc.integer({ min: 198, max: 203 }), (filler, depth) => {
    const check = expect(() => checkJsonShape(`${`[${JSON.stringify(filler)},`.repeat(depth)}0${']'.repeat(depth)}`));
    if (depth > 200) check.toThrow('nest');
    else check.not.toThrow();
  });
  fc.assert(property, { seed: 1 });
});

test('a full queue refuses writes to its space, and the client waits for it', async () => {
  const many = Array.from({ length: 3000 }, (_, index) => user(`Line ${index}.`));
  await service.call('PUT', 'full/sessions/a', { messages: many });
  const refused = await service.call('PUT', 'full/sessions/b', { messages: [user('More.')] });
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '2']);
  expect((await service.call('GET', 'full/sessions/b')).status).toBe(404);
  expect((await service.call('PUT', 'other/sessions/b', { messages: [user('More.')] })).status).toBe(200);
  const client = createClient({ url: service.url, space: 'full' });
  expect(await client.putSession('b', { messages: [user('More.')] })).toMatchObject({ id: 'b' });
});

test('an import far larger than the queue waits for the index', async () => {
  const client = createClient({ url: service.url, space: 'imported' });
  const file = jsonl(...Array.from({ length: 600 }, (_, index) => user(`Line ${index}.`)));
  expect(await client.importFile(file)).toMatchObject({ messages: 600 });
  expect((await client.spaceStatus()).backlog.keywords).toBeLessThan(150);
});

test('a caller past the rate gets a 429, and others do not', async () => {
  const slow = await startTestService({ apiKey: 'dummy-root', rateLimit: 2 }, { passive: true });
  const guess = () => slow.call('GET', '/v1/status', undefined, { authorization: 'Bearer guess' });
  const refused = (await Promise.all(Array.from({ length: 20 }, guess))).find(({ status }) => status === 429);
  expect(refused.headers.get('retry-after')).toBe('1');
  expect((await slow.call('GET', '/v1/status', undefined, { authorization: 'Bearer dummy-root' })).status).toBe(200);
  await slow.close();
});

test('the client does not wait unreasonably long, or past its signal', async () => {
  let retryAfter = '3600';
  const server = createServer((_, response) =>
    response.writeHead(429, { 'retry-after': retryAfter }).end('{"detail":"Busy."}'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = createClient({ url: `http://127.0.0.1:${server.address().port}` });
  await expect(client.status()).rejects.toMatchObject({ status: 429 });
  retryAfter = '20';
  await expect(client.status({ signal: AbortSignal.timeout(100) })).rejects.toMatchObject({ name: 'TimeoutError' });
  server.close();
});
