import { request } from 'node:http';
import { expect, test } from 'vitest';
import { sharedService, startTestService, user } from '../support/service.ts';

const service = sharedService();
const json = { 'content-type': 'application/json' };
const deep = `{"messages":[{"role":"user","content":[{"type":"x","x":${'['.repeat(5000)}${']'.repeat(5000)}}]}]}`;

test.each([
  ['PUT', 's/sessions/a', { messages: [{ role: 'robot', content: 'x' }] }, {}, 422, 'messages.0.role'],
  ['PUT', 's/sessions/a', { messages: [{ role: 'user' }] }, {}, 422, 'messages.0.content'],
  ['PUT', 's/sessions/a', { messages: [user('x', { createdAt: '01/02/2026' })] }, {}, 422, 'ISO 8601'],
  ['PUT', 's/sessions/a', { messages: [user('x', { id: '1' }), user('y', { id: '1' })] }, {}, 422, 'used twice'],
  ['PUT', 's/sessions/a', '{"messages": [', json, 400, 'not valid JSON'],
  ['PUT', 's/sessions/a', '{"messages": []}', {}, 415, 'Content-Type'],
  ['PUT', 's/sessions/a', deep, json, 422, 'nest'],
  ['POST', 's/recall', { query: ' ' }, {}, 422, 'query'],
  ['POST', 's/recall', { query: 'x', sinse: '2026-01-01' }, {}, 422, 'sinse'],
  ['POST', 's/recall', { query: 'x', role: 'robot' }, {}, 422, 'user, assistant'],
  ['POST', 's/recall', { query: 'x', timeZone: 'Mars/Olympus' }, {}, 422, 'IANA'],
  ['GET', 's/sessions/missing', undefined, {}, 404, 'missing'],
  ['GET', '/v2/nothing', undefined, {}, 404, 'openapi.json'],
  ['GET', 's/sessions', undefined, { origin: 'https://example.org' }, 403, 'loopback'],
])('%s %s, case %#, is a problem that says what to change', async (method, path, body, headers, status, detail) => {
  const response = await service.call(method, path, body, headers);
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  expect(response.body).toMatchObject({ status, detail: expect.stringContaining(detail) });
  expect(response.status).toBe(status);
});

function statusOf(path, options) {
  return new Promise((resolve) => {
    const sent = request(service.url + path, options, (response) => {
      resolve(response.statusCode);
      sent.destroy();
    });
    sent.on('error', () => {}).flushHeaders();
  });
}

test('an oversized body is refused before it is sent', async () => {
  const headers = { ...json, 'content-length': 2 ** 40 };
  expect(await statusOf('/v1/spaces/s/sessions/a', { method: 'PUT', headers })).toBe(413);
  expect(await statusOf('/v1/spaces/s/imports', { method: 'POST', headers })).toBe(413);
});

test('a foreign Host header is refused', async () => {
  expect(await statusOf('/v1/status', { headers: { host: 'example.org' } })).toBe(403);
});

test('with a key, every /v1 route needs it', async () => {
  const keyed = await startTestService({ apiKey: 'dummy-key' });
  expect((await keyed.call('GET', '/health')).status).toBe(200);
  expect((await keyed.call('GET', 's/sessions')).status).toBe(401);
  expect((await keyed.call('GET', 's/sessions', undefined, { authorization: 'Bearer wrong' })).status).toBe(401);
  expect((await keyed.call('GET', 's/sessions', undefined, { authorization: 'Bearer dummy-key' })).status).toBe(200);
  await keyed.close();
  await expect(startTestService({ host: '0.0.0.0' })).rejects.toThrow('THREADKEEP_API_KEY');
});

test('the OpenAPI document describes the routes', async () => {
  const { body } = await service.call('GET', '/openapi.json');
  expect(Object.keys(body.paths['/v1/spaces/{space}/sessions/{id}'])).toEqual(['get', 'put', 'delete']);
  expect(body.components.schemas.Hit.required).toEqual(expect.arrayContaining(['kind', 'messageId', 'text', 'score']));
});
