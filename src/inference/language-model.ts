import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import { Problem } from '../support/problem.ts';
import { fetchThroughProxy } from '../support/proxy-agent.ts';

export interface LanguageModelOptions {
  api: 'openai' | 'anthropic';
  baseUrl: string;
  apiKey?: string;
  model: string;
}

/** OpenAI's reasoning models refuse `max_tokens`, and many other servers know no other name for it. */
const WANTS_COMPLETION_TOKENS = /^(?:o\d|gpt-[5-9])/;

function withCompletionTokens({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}

/** Takes the URL as either provider's clients do, or the endpoint's whole URL. */
function apiRoot({ api, baseUrl }: LanguageModelOptions): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Problem(400, "The language model's base URL must start with http:// or https://.");
  }
  const path = url.pathname.replace(/(?:\/chat\/completions|\/messages)?\/?$/, '');
  url.pathname = path === '' || (api === 'anthropic' && !path.endsWith('/v1')) ? `${path}/v1` : path;
  return url;
}

/** The reply is read whole, since nothing here streams. */
const fetch: typeof globalThis.fetch = async (url, { method, headers, body, signal } = {}) => {
  const init = { method, headers: [...new Headers(headers)], body: body as string, signal };
  // The SDK retries a connection that failed only if the error looks like that of Node's `fetch`.
  const response = await fetchThroughProxy(String(url), init).catch((cause) => {
    throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  });
  return new Response((await response.text()) || null, { status: response.status, headers: [...response.headers] });
};

/** A model behind an OpenAI-compatible or Anthropic endpoint. No key or address is taken from the environment. */
export function languageModel(options: LanguageModelOptions): Exclude<LanguageModel, string> {
  const { api, model } = options;
  const root = apiRoot(options);
  const baseURL = root.origin + root.pathname;
  // Without a string, the Anthropic provider would send ANTHROPIC_API_KEY to this endpoint.
  const apiKey = options.apiKey?.trim() ?? '';
  if (api === 'anthropic') return createAnthropic({ baseURL, apiKey, fetch })(model);
  return createOpenAICompatible({
    name: 'openai',
    baseURL,
    apiKey,
    fetch,
    queryParams: Object.fromEntries(root.searchParams),
    transformRequestBody: WANTS_COMPLETION_TOKENS.test(model) ? withCompletionTokens : undefined,
  })(model);
}
