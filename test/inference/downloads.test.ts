import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { generateText } from 'ai';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { languageModel } from '../../src/inference/language-model.ts';
import { openModel } from '../../src/inference/load-model.ts';
import { readManifest } from '../../src/inference/manifest.ts';
import { pinOf } from '../../src/inference/pins.ts';
import { modelDir, scratchFolder, startTestService, user } from '../support/service.ts';

const pinned = readManifest('all-minilm-l6-v2', 'embedding');
const unpinned = { ...pinned, revision: 'main' };
const { revision, checksums } = pinOf(pinned);
const SIGN_IN = '<!DOCTYPE html><title>Sign in to the network</title>';
const original = (file: string) => readFileSync(join(modelDir, pinned.hubId, file));
const load = (folder: string, manifest = pinned) => openModel({ manifest, folder, threads: 1, onDownload() {} });

afterEach(() => vi.unstubAllEnvs());

async function listen(answer) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

/** Like the hub, it redirects to a store for large files, and tells their checksum on the way. */
function hubOf(contentOf = original) {
  return ({ url }, response) => {
    const [, stored, file] = /(?:\/(store)|\/resolve\/\w+)\/(.*)/.exec(url);
    if (stored || file !== pinned.weights) return response.end(contentOf(file));
    response.writeHead(302, { location: `/store/${file}`, 'x-linked-etag': `"${checksums[file]}"` }).end();
  };
}

async function useHub(answer = hubOf()) {
  const hub = await listen(answer);
  vi.stubEnv('HF_ENDPOINT', hub.url);
  return hub;
}

const withWeights = (change) => hubOf((file) => (file === pinned.weights ? change(original(file)) : original(file)));

test('the pinned revision is fetched, or the main branch from a mirror that has no other', async () => {
  const { asked } = await useHub();
  await load(scratchFolder());
  expect(asked).toContain(`GET /${pinned.hubId}/resolve/${revision}/config.json`);
  await useHub((request, response) =>
    request.url.includes(revision) ? response.writeHead(404).end() : hubOf()(request, response),
  );
  await load(scratchFolder());
});

test.each([
  ['a web page', withWeights(() => SIGN_IN), /is a web page/],
  ['a cut-off file', withWeights((bytes) => bytes.subarray(0, 5000)), /cut off or damaged/],
  ['a changed byte', withWeights((bytes) => bytes.fill(7, 9_000_000, 9_000_001)), /cut off or damaged/],
])('%s is not kept as the model, and the next try fetches it again', async (_, answer, message) => {
  const folder = scratchFolder();
  await useHub(answer);
  for (const manifest of [pinned, unpinned]) await expect(load(folder, manifest)).rejects.toThrow(message);
  expect(existsSync(join(folder, pinned.hubId, pinned.weights))).toBe(false);
  await useHub();
  await load(folder);
});

test.each([
  ['weights', pinned, pinned.weights, (path) => truncateSync(path, 100_000)],
  ['weights without a pinned checksum', unpinned, pinned.weights, (path) => truncateSync(path, 100_000)],
  ['tokenizer', unpinned, 'tokenizer.json', (path) => writeFileSync(path, SIGN_IN)],
])('damaged %s on disk: only that file is replaced, and only by a good one', async (_, manifest, file, damage) => {
  const folder = scratchFolder();
  const path = join(folder, pinned.hubId, file);
  for (const name of Object.keys(checksums))
    cpSync(join(modelDir, pinned.hubId, name), join(folder, pinned.hubId, name));
  damage(path);
  await useHub((_request, response) => response.writeHead(503).end());
  await expect(load(folder, manifest)).rejects.toThrow('could not be loaded');
  expect(existsSync(path)).toBe(true);
  const { asked } = await useHub();
  await load(folder, manifest);
  expect(readFileSync(path).equals(original(file))).toBe(true);
  expect(asked.filter((line) => line.startsWith('GET') && !line.endsWith(file))).toEqual([]);
});

test('damaged weights that would still load are replaced too', async () => {
  const folder = scratchFolder();
  const path = join(folder, pinned.hubId, pinned.weights);
  await useHub();
  await load(folder);
  writeFileSync(path, original(pinned.weights).fill(0, 3_000_000, 4_000_000));
  await load(folder);
  expect(readFileSync(path).equals(original(pinned.weights))).toBe(true);
});

test.each([
  ['never answers', () => {}],
  ['stops in the middle', ({ method }, response) => (method === 'HEAD' ? response.end() : response.write('{'))],
])('a hub that %s is given up on', async (_, answer) => {
  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.3');
  await useHub(answer);
  await expect(load(scratchFolder())).rejects.toThrow('sent nothing for 0.3 s');
});

test('while a download stalls, the service listens, recalls by keyword and says why', async () => {
  await useHub(() => {});
  const service = await startTestService({ modelDir: scratchFolder() });
  onTestFinished(() => service.close());
  await service.call('PUT', 'me/sessions/a', { messages: [user('The zeppelin is moored.')] });
  await expect
    .poll(async () => (await service.call('POST', 'me/recall', { query: 'zeppelin' })).body, { timeout: 25_000 })
    .toMatchObject({
      hits: [{ text: 'The zeppelin is moored.' }],
      warnings: expect.arrayContaining([expect.stringContaining('being downloaded')]),
    });
  expect((await service.call('GET', '/v1/status')).body.warnings.join()).toContain('being downloaded');
});

test('downloads and the summariser go through the proxy that the environment names', async () => {
  const reply = { choices: [{ message: { content: 'Hello.' }, finish_reason: 'stop' }] };
  const proxy = await listen((request, response) =>
    request.method === 'POST' ? response.end(JSON.stringify(reply)) : hubOf()(request, response),
  );
  // An address of this machine on which nothing listens, and which does not count as `localhost`.
  const unreachable = 'http://127.0.0.9:9';
  vi.stubEnv('http_proxy', proxy.url)
    .stubEnv('no_proxy', '')
    .stubEnv('NO_PROXY', '')
    .stubEnv('HF_ENDPOINT', unreachable);
  await load(scratchFolder());
  const model = languageModel({ api: 'openai', baseUrl: unreachable, apiKey: 'dummy', model: 'any' });
  expect((await generateText({ model, prompt: 'Hi' })).text).toBe('Hello.');
  expect(proxy.asked).toEqual(
    expect.arrayContaining([`GET ${unreachable}/store/${pinned.weights}`, `POST ${unreachable}/v1/chat/completions`]),
  );
});
