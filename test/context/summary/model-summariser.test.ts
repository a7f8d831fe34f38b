import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { modelSummariser } from '../../../src/context/summary/model-summariser.ts';
import { writeSummary } from '../../../src/context/summary/write-summary.ts';
import { languageModel } from '../../../src/inference/language-model.ts';
import { anthropicApi } from '../../support/mock-anthropic.ts';
import { openaiApi } from '../../support/mock-openai.ts';
import { sendJson, startMockProvider } from '../../support/mock-provider.ts';
import { conversation, summaryRequest, TASK } from './summary-request.ts';

const provider = await startMockProvider();
afterAll(() => provider.close());
afterEach(() => {
  provider.reset();
  vi.unstubAllEnvs();
});

function says(text: string) {
  provider.script = () => ({ text });
}

describe.each(['openai', 'anthropic'] as const)('through the %s API', (api) => {
  function summarise({ endpoint = {}, options = {}, request = {} } = {}) {
    const model = languageModel({ api, baseUrl: `${provider.url}/v1`, apiKey: 'dummy', model: 'small', ...endpoint });
    const summariser = modelSummariser({ model, contextWindow: 100_000, ...options });
    return writeSummary(summaryRequest({ summariser, ...request }));
  }

  test("the model's text is used, without its thinking", async () => {
    says('<think>Let me see.</think>\nGoal: move billing.');
    expect(await summarise()).toMatchObject({ writtenBy: 'model', segments: [{ text: 'Goal: move billing.' }] });
    const [{ headers, body }] = provider.received;
    expect(headers.authorization ?? headers['x-api-key']).toMatch(/dummy$/);
    expect(body.max_tokens).toBeGreaterThan(5000);
  });

  test("a history of twice the summariser's window is summarised in pieces", async () => {
    provider.window = 4096;
    const request = { covered: conversation(85), tokens: 2000 };
    const summary = await summarise({ options: { contextWindow: 4096 }, request });
    expect(summary.writtenBy).toBe('model');
    expect(provider.received.flatMap(({ fault }) => fault ?? [])).toEqual([]);
    const read = provider.received.map(({ text }) => text).join();
    for (let step = 0; step < 85; step++) expect(read).toContain(`step-${step}.`);
  });

  function refuse() {
    const error = { type: 'rate_limit_error', message: `Key dummy is over its limit: ${TASK}` };
    provider.handle = (response) => sendJson(response, 429, { type: 'error', error }, { 'retry-after': '0' });
  }
  function cutOff() {
    provider.handle = (response, { text }) => {
      const reply = (api === 'openai' ? openaiApi : anthropicApi).reply(JSON.parse(text), { text: 'REJECTED and' });
      if (api === 'openai') reply.choices[0].finish_reason = 'length';
      else reply.stop_reason = 'max_tokens';
      sendJson(response, 200, reply);
    };
  }

  test.each([
    ['a 429', refuse, /^The summariser answered with HTTP 429\.$/],
    ['nothing', () => says(' \n'), /empty/],
    ['only thinking', () => says('<think>REJECTED'), /empty/],
    ['a cut-off text', cutOff, /cut off/],
    ['a text over its budget', () => says(`REJECTED${' word'.repeat(1400)}`), /there was room for/],
    ['a longer text', () => says(`REJECTED${' word'.repeat(4000)}`), /longer than/],
  ])('%s is rejected, and the fallback runs', async (_, arrange, failure) => {
    arrange();
    const summary = await summarise();
    expect(summary).toMatchObject({ writtenBy: 'extractive', segments: [], failure: expect.stringMatching(failure) });
    expect(summary.text).toContain(TASK);
    expect(summary.text).toContain('history_read');
    expect(summary.text).not.toContain('REJECTED');
    expect(provider.received.length).toBeLessThanOrEqual(2);
  });

  test('a server that never answers is given up on', async () => {
    provider.handle = () => {};
    expect((await summarise({ options: { timeoutMs: 50 } })).failure).toMatch(/in time/);
  });

  test('an abort ends the call and is passed on', async () => {
    const controller = new AbortController();
    provider.handle = () => controller.abort(new Error('The user left.'));
    await expect(summarise({ request: { signal: controller.signal } })).rejects.toThrow('The user left.');
    expect(await provider.received[0].completed).toBe(false);
  });

  test('no key or URL comes from the environment', async () => {
    vi.stubEnv(`${api.toUpperCase()}_API_KEY`, 'dummy-from-env');
    vi.stubEnv(`${api.toUpperCase()}_BASE_URL`, `${provider.url}/from-env`);
    expect((await summarise({ endpoint: { apiKey: undefined } })).writtenBy).toBe('model');
    expect(JSON.stringify(provider.received)).not.toContain('from-env');
    expect(() => languageModel({ api, baseUrl: '', model: 'small' })).toThrow(/base URL/);
  });

  const whole = api === 'openai' ? '/v1/chat/completions' : '/v1/messages';
  test.each(['', '/', '/v1/', whole])('the base URL may end in "%s"', async (ending) => {
    await summarise({ endpoint: { baseUrl: provider.url + ending } });
    expect(provider.received.map(({ url }) => url)).toEqual([whole]);
  });
});

test("OpenAI's reasoning models get their limit under the name that they accept", async () => {
  const model = languageModel({ api: 'openai', baseUrl: provider.url, model: 'gpt-5-mini' });
  await modelSummariser({ model, contextWindow: 100_000 }).generate({ system: 'S', prompt: 'P', maxOutputTokens: 100 });
  expect(provider.received[0].body.max_completion_tokens).toBe(5100);
  expect(provider.received[0].body).not.toHaveProperty('max_tokens');
});

test("a model's name is refused in place of a model", () => {
  expect(() => modelSummariser({ model: 'openai/gpt-4o' as never, contextWindow: 8000 })).toThrow(/model object/);
});
