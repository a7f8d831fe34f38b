import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { startMockProvider } from './mock-provider.ts';
import type { Json } from './provider-rules.ts';
import { startTestService, type TestService } from './service.ts';

export const PROVIDER_KEY = 'dummy-provider-key-5f1c';
export const formats = ['openai', 'anthropic'] as const;
export type Format = (typeof formats)[number];
export const ways = formats.flatMap((format) => [false, true].map((stream) => ({ format, stream })));

/** A service in front of the mock provider, for all tests of a file. */
export function sharedProxy(overrides = {}) {
  const service = {} as TestService;
  const proxy = { service } as { service: TestService; mock: Awaited<ReturnType<typeof startMockProvider>> };
  beforeAll(async () => {
    proxy.mock = await startMockProvider();
    Object.assign(service, await startTestService({ ...proxy.mock.settings, ...overrides }, { passive: true }));
  });
  beforeEach(() => proxy.mock.reset());
  afterAll(() => Promise.all([service.close(), proxy.mock.close()]));
  return proxy;
}

interface ClientOptions {
  space?: string;
  session?: string;
  headers?: Record<string, string>;
}

/** The official clients, with nothing changed but the base URL. */
export function clientsOf(service: { url: string }, { space, session, headers }: ClientOptions = {}) {
  const root = `${service.url}/proxy${space ? `/spaces/${encodeURIComponent(space)}` : ''}`;
  const defaultHeaders = { ...(session && { 'X-Threadkeep-Session': session }), ...headers };
  const options = { apiKey: PROVIDER_KEY, maxRetries: 0, defaultHeaders };
  return {
    openai: new OpenAI({ ...options, baseURL: `${root}/openai/v1` }),
    anthropic: new Anthropic({ ...options, authToken: null, baseURL: `${root}/anthropic` }),
  };
}

type ChatOptions = ClientOptions & { format: Format; stream?: boolean };

/** One call through an official client. `message` is what its user would add to the history. */
export function chatWith(service: { url: string }, { format, stream, ...options }: ChatOptions) {
  const { openai, anthropic } = clientsOf(service, options);
  return async (messages: Json[], fields: Json = {}): Promise<{ message: Json; headers: Headers }> => {
    const body = { model: 'small-model', max_tokens: 200, messages, ...fields };
    let headers = new Headers();
    const fetch: typeof globalThis.fetch = async (...request) => {
      const response = await globalThis.fetch(...request);
      headers = response.headers;
      return response;
    };
    if (format === 'openai') {
      const { completions } = openai.withOptions({ fetch }).chat;
      const reply = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
      return { message: reply.choices[0].message, headers };
    }
    const api = anthropic.withOptions({ fetch }).messages;
    const { role, content } = await (stream ? api.stream(body).finalMessage() : api.create(body));
    return { message: { role, content }, headers };
  };
}

export async function archived(service: TestService, session: string, space = 'default'): Promise<Json[]> {
  const path = `${encodeURIComponent(space)}/sessions/${encodeURIComponent(session)}?limit=1000`;
  return (await service.call('GET', path)).body.messages ?? [];
}

export const textOf = ({ content }: Json): string =>
  typeof content === 'string' ? content : content.map((part: Json) => (part.type === 'text' ? part.text : '')).join('');

/** Distinct prose of about ten tokens a line. */
export const filler = (topic: string, lines: number) =>
  Array.from({ length: lines }, (_, line) => `Line ${line} of ${topic} reads as expected.`).join('\n');
