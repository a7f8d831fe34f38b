import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, stepCountIs, streamText, tool, wrapLanguageModel } from 'ai';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { createContext } from '../../src/context/create-context.ts';
import { historyTools } from '../../src/context/history-tools/tool-set.ts';
import { contextMiddleware } from '../../src/context/middleware.ts';
import type { ContextResult } from '../../src/context/types.ts';
import { sendJson, startMockProvider } from '../support/mock-provider.ts';
import type { Turn } from '../support/mock-turn.ts';
import { conversation, TASK } from './summary/summary-request.ts';

const provider = await startMockProvider();
afterAll(() => provider.close());
afterEach(() => provider.reset());

const chat = (length: number) => conversation(length).map(({ role, content }) => ({ role, content })) as never[];
const readLog = tool({
  inputSchema: jsonSchema<{ part: number }>({ type: 'object', properties: { part: { type: 'number' } } }),
  execute: ({ part }) => `${`Batch ${part} was copied without errors.\n`.repeat(40)}checksum-${part}=${part * 1111}`,
});

function wrapped(api: 'openai' | 'anthropic', options: object, name = 'small') {
  const results: ContextResult[] = [];
  const endpoint = { name: api, baseURL: `${provider.url}/v1`, apiKey: 'dummy' };
  const model = wrapLanguageModel({
    model: (api === 'anthropic' ? createAnthropic : createOpenAICompatible)(endpoint)(name),
    middleware: contextMiddleware({ ...options, onContext: (result) => void results.push(result) }),
  });
  return { model, results };
}

const callers = {
  generateText: async (options) => (await generateText({ maxOutputTokens: 200, ...options })).text,
  async streamText(options) {
    let text = '';
    for await (const part of streamText({ maxOutputTokens: 200, onError() {}, ...options }).fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') text += part.text;
    }
    return text;
  },
};
const faults = () => provider.received.flatMap(({ fault }) => fault ?? []);

describe.each([
  ['generateText', 'openai'],
  ['generateText', 'anthropic'],
  ['streamText', 'openai'],
  ['streamText', 'anthropic'],
] as const)('%s with %s', (caller, api) => {
  const call = callers[caller];

  test('a tool loop compacts between its steps, and reads back what was compacted', async () => {
    const turns: Turn[] = [
      ...Array.from({ length: 20 }, (_, part) => ({ thinking: 'On.', calls: [{ name: 'readLog', input: { part } }] })),
      { calls: [{ name: 'history_grep', input: { text: 'checksum-2=' } }] },
      { text: 'Done.' },
    ];
    Object.assign(provider, { window: 4000, script: () => turns.shift() });
    const context = createContext({ format: 'ai-sdk', contextWindow: 4000 });
    const { model, results } = wrapped(api, { context });
    const tools = { readLog, ...historyTools(() => context.history()) };
    expect(await call({ model, system: 'Be brief.', prompt: TASK, tools, stopWhen: stepCountIs(30) })).toBe('Done.');
    expect(faults()).toEqual([]);
    expect(results.filter(({ compacted }) => compacted).length).toBeGreaterThan(1);
    for (const { text } of provider.received) expect(text).toContain(TASK);
    expect(JSON.stringify(provider.received.at(-1)?.body.messages.at(-1))).toContain('checksum-2=2222');
  });

  test('an overflow error brings one compaction and one retry', async () => {
    Object.assign(provider, { window: 3000, overflowInStream: true });
    const { model, results } = wrapped(api, { contextWindow: 100_000 });
    expect(await call({ model, messages: chat(41) })).toBe('Understood.');
    expect(provider.received).toHaveLength(2);
    expect(results[1]).toMatchObject({ compaction: { trigger: 'overflow' }, usage: { window: 3000 } });
  });

  test.each([
    ['a second overflow', 400, 'prompt is too long', {}, 2],
    ['an overflow with auto-compact off', 400, 'prompt is too long', { autoCompact: false }, 1],
    ['any other error', 400, 'temperature is too high', {}, 1],
  ])('%s reaches the caller, and ends the response', async (_, status, message, settings, requests) => {
    provider.handle = (response) => sendJson(response, status, { type: 'error', error: { type: 'invalid', message } });
    const context = createContext({ format: 'ai-sdk', contextWindow: 100_000, settings });
    await expect(call({ model: wrapped(api, { context }).model, messages: chat(41) })).rejects.toThrow(message);
    expect(provider.received).toHaveLength(requests);
    expect((await context.compact({ messages: chat(81) })).compacted).toBe(true);
  });
});

test.each(['generateText', 'streamText'] as const)("%s records the last step's usage, not a sum", async (caller) => {
  const turns: Turn[] = [1, 2, 3].map((part) => ({ calls: [{ name: 'readLog', input: { part } }] }));
  provider.script = () => turns.shift() ?? { text: 'Done.' };
  const context = createContext({ format: 'ai-sdk', contextWindow: 100_000 });
  const { model, results } = wrapped('anthropic', { context });
  await callers[caller]({ model, prompt: TASK, tools: { readLog }, stopWhen: stepCountIs(5) });
  const tools = [{ type: 'function', name: 'readLog', inputSchema: readLog.inputSchema.jsonSchema }];
  const { usage } = await context.prepare({ messages: results[3].messages, tools });
  expect(usage).toMatchObject({ corrected: true, tokens: provider.received[3].usage.input_tokens });
});

test("the window is the wrapped model's, and an unknown one is an error", async () => {
  const { model, results } = wrapped('openai', {}, 'gpt-4o');
  await generateText({ model, prompt: 'Hello' });
  expect(results[0].usage.window).toBe(128_000);
  await expect(generateText({ model: wrapped('openai', {}).model, prompt: 'Hello' })).rejects.toThrow(/"small"/);
});

test.each(['cancelled', 'aborted'])('a stream flows, and holds off "compact now" until it is %s', async (how) => {
  provider.beforeEvent = async (event) => event.includes('"stop"') && new Promise(() => {});
  const context = createContext({ format: 'ai-sdk', contextWindow: 100_000 });
  const controller = new AbortController();
  const prompt = [{ role: 'user' as const, content: [{ type: 'text' as const, text: 'Hello' }] }];
  const { stream } = await wrapped('openai', { context }).model.doStream({ prompt, abortSignal: controller.signal });
  const reader = stream.getReader();
  while ((await reader.read()).value?.type !== 'text-delta');
  await expect(context.compact({ messages: chat(41) })).rejects.toMatchObject({ status: 409 });
  await (how === 'aborted' ? controller.abort() : reader.cancel());
  expect((await context.compact({ messages: chat(41) })).compacted).toBe(true);
  expect(await provider.received[0].completed).toBe(false);
});

describe('reminders', () => {
  const sent = () => provider.received.map(({ body }) => JSON.stringify(body.messages));
  const ask = (model, ...said: string[]) =>
    callers.generateText({
      model,
      messages: said.map((content, turn) => ({ role: turn % 2 ? 'assistant' : 'user', content })),
    });

  test('each prompt is asked about once, and its reminder stays with it', async () => {
    const asked: string[] = [];
    const remind = async (prompt: string) => {
      asked.push(prompt);
      return { text: prompt.includes('port') ? 'It was 5433.' : '' };
    };
    const { model } = wrapped('openai', { remind }, 'gpt-4o');
    await ask(model, 'Which port?');
    await ask(model, 'Which port?');
    await ask(model, 'Which port?', 'That one.', 'Thanks.');
    expect(asked).toEqual(['Which port?', 'Thanks.']);
    expect(sent().map((text) => text.match(/It was 5433/g)?.length)).toEqual([1, 1, 1]);
    expect(sent()[2]).toMatch(/Which port.*It was 5433.*That one/);
  });

  test('a failure costs only the reminder, and is named', async () => {
    const { model, results } = wrapped('openai', { remind: () => Promise.reject(new Error('No service.')) }, 'gpt-4o');
    await ask(model, 'Which port?');
    expect(sent()).toHaveLength(1);
    expect(results[0].notices).toContain('This prompt went without a reminder. No service.');
  });
});
