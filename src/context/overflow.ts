/** A provider's refusal of a prompt that is too long, with the figures that it gave. */
export interface Overflow {
  /** The prompt by the provider's count, without the room asked for the reply. */
  tokens?: number;
  window?: number;
}

/** The wording comes first. What follows may be an echo of the request. */
const READ_CHARACTERS = 4000;
const OTHER_FAULTS = new Set([401, 402, 403, 404, 429]);
const RATE_LIMIT = /rate[ _-]?limit|tokens per (?:min|hour|day)|quota/i;

const WORDINGS = [
  // OpenAI and vLLM
  /context_length_exceeded|maximum context length|exceeds the context window|longer than the maximum model length/i,
  // Anthropic
  /prompt is too long|exceed context limit|request_too_large/i,
  // llama.cpp
  /exceed_context_size_error|exceeds the available context size/i,
  // Gemini
  /exceeds the maximum number of tokens allowed/i,
];

const TOKENS = [
  /\b(\d+) in (?:the messages|your prompt)/,
  /\b(\d+) input tokens/,
  /messages resulted in (\d+)/,
  /prompt \(length (\d+)\)/,
  /(?:prompt is too long|exceed context limit): (\d+)/,
  /n_prompt_tokens\W{1,5}(\d+)/,
  /(?:request|input token count) \((\d+)/,
];
/** OpenAI counts the tools' schemas apart from the messages. */
const TOOL_TOKENS = [/\b(\d+) in the functions/];

const WINDOW = [
  /(?:maximum context length is|maximum model length of|configured limit of) (\d+)/,
  // Some servers write ">" as a JSON escape.
  /(?:>|\\u003e) (\d+)/,
  /\bn_ctx\W{1,5}(\d+)/,
  /(?:available context size|tokens allowed) \(?(\d+)/,
];

function figure(text: string, patterns: RegExp[]): number | undefined {
  return patterns.map((pattern) => Number(pattern.exec(text)?.[1])).find((value) => value > 0);
}

/** Undefined for any other error. `status` is absent for an error that came inside a stream. */
export function readOverflow(status: number | undefined, body: string): Overflow | undefined {
  const text = body.slice(0, READ_CHARACTERS).replace(/(?<=\d),(?=\d{3}\b)/g, '');
  if (OTHER_FAULTS.has(status ?? 0) || RATE_LIMIT.test(text)) return undefined;
  if (!WORDINGS.some((wording) => wording.test(text))) return status === 413 ? {} : undefined;
  const tokens = figure(text, TOKENS);
  const window = figure(text, WINDOW);
  return { ...(tokens && { tokens: tokens + (figure(text, TOOL_TOKENS) ?? 0) }), ...(window && { window }) };
}
