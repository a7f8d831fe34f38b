interface Format {
  path: string;
  /** A call, and its result. */
  toolStep(id: string, path: string, result: string): object[];
  stream(text: string, promptTokens: number): string;
}

export const MODEL = 'bench-model';
const OUTPUT_TOKENS = 10;

const openai: Format = {
  path: '/openai/v1/chat/completions',
  toolStep: (id, path, result) => [
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id, type: 'function', function: { name: 'read_file', arguments: JSON.stringify({ path }) } }],
    },
    { role: 'tool', tool_call_id: id, content: result },
  ],
  stream(text, promptTokens) {
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content: text } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
      { choices: [], usage: { prompt_tokens: promptTokens, completion_tokens: OUTPUT_TOKENS } },
    ].map((chunk) => JSON.stringify({ model: MODEL, ...chunk }));
    return [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
  },
};

const anthropic: Format = {
  path: '/anthropic/v1/messages',
  toolStep: (id, path, result) => [
    { role: 'assistant', content: [{ type: 'tool_use', id, name: 'read_file', input: { path } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: result }] },
  ],
  stream: (text, promptTokens) =>
    [
      { type: 'message_start', message: { model: MODEL, usage: { input_tokens: promptTokens, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: OUTPUT_TOKENS } },
      { type: 'message_stop' },
    ]
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
      .join(''),
};

export const formats = { openai, anthropic };
export type FormatName = keyof typeof formats;
