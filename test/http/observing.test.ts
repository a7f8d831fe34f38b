import { afterAll, expect, test, vi } from 'vitest';
import { loggableError } from '../../src/support/loggable-error.ts';
import { sharedService, user } from '../support/service.ts';

const MARKER = 'Quetzalcoatlus';
const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
afterAll(() => written.mockRestore());
const service = sharedService({ logLevel: 'debug', apiKey: `key-${MARKER}` });
const key = { authorization: `Bearer key-${MARKER}` };
const log = () => written.mock.calls.map(([line]) => String(line)).join('');

test('a request id comes back and is logged; one that is absent or odd is made', async () => {
  const idFor = async (headers) =>
    (await service.call('GET', '/v1/status', undefined, headers)).headers.get('x-request-id');
  expect(await idFor({ 'x-request-id': 'trace-1' })).toBe('trace-1');
  expect(log()).toContain('"requestId":"trace-1","method":"GET","route":"/v1/status","status":401');
  for (const headers of [key, { 'x-request-id': 'a "b"' }]) expect(await idFor(headers)).toMatch(/^[\da-f-]{36}$/);
});

test('neither the log nor the metrics hold text, names or keys', async () => {
  const session = `${MARKER}/sessions/${MARKER}`;
  await service.call('PUT', `${session}?wait=true`, { title: MARKER, messages: [user(MARKER)] }, key);
  await service.call('POST', `${MARKER}/recall`, { query: MARKER }, key);
  await service.call('POST', `${MARKER}/recall`, `{${MARKER}`, { ...key, 'content-type': 'application/json' });
  await service.call('POST', `${MARKER}/imports?name=${MARKER}`, `{"role":"user","content":"a"}\n{${MARKER}\n`, key);
  await service.call('GET', `${session}?from=${MARKER}`, undefined, key);
  await service.call('GET', `/${MARKER}`, undefined, { authorization: `Bearer ${MARKER}` });
  await service.call('GET', `/proxy/openai/v1/${MARKER}`, undefined, { 'x-threadkeep-key': `key-${MARKER}` });
  const metrics = await (await fetch(`${service.url}/metrics`, { headers: key })).text();
  expect(metrics).toContain(
    'threadkeep_http_requests_total{method="POST",route="/v1/spaces/:space/recall",status="400"} 1',
  );
  expect(metrics).toMatch(/^threadkeep_index_backlog\{stage="vectors"\} \d+$/m);
  expect(metrics).toMatch(/^process_resident_memory_bytes [1-9]\d+$/m);
  expect(log()).toContain('/v1/spaces/:space/recall');
  expect(log() + metrics).not.toContain(MARKER);
});

test.each([
  () => JSON.parse(`${MARKER}\n    at ${MARKER}`),
  () => new RegExp(`(${MARKER}`),
  () => ({})[MARKER][MARKER],
  () => {
    throw new Error(`Failed query: insert\nparams: ${MARKER}`, { cause: new Error(`No row "${MARKER}"`) });
  },
])('an error is logged with its place, but not with what it quotes: %#', async (fail) => {
  const logged = JSON.stringify(await (async () => fail())().catch(loggableError));
  expect(logged).toContain('observing.test.ts');
  expect(logged).not.toContain(MARKER);
});
