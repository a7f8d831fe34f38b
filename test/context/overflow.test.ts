import { expect, test } from 'vitest';
import { readOverflow } from '../../src/context/overflow.ts';

const body = (message: string, fields = {}) => JSON.stringify({ error: { message, ...fields } });
const limit = "This model's maximum context length is 8192 tokens. However,";
const both = { tokens: 9000, window: 8192 };

test.each([
  [400, body(`${limit} your messages resulted in 9000 tokens.`), both],
  [
    400,
    body(`${limit} you requested 9500 tokens (8800 in the messages, 200 in the functions, and 500 in the completion).`),
    both,
  ],
  [
    400,
    body('Input tokens exceed the configured limit of 8,192 tokens. Your messages resulted in 9,000 tokens.', {
      code: 'context_length_exceeded',
    }),
    both,
  ],
  [undefined, body('Your input exceeds the context window of this model.'), {}],
  [400, body('prompt is too long: 9000 tokens > 8192 maximum'), both],
  [400, '{"message":"prompt is too long: 9000 tokens \\u003e 8192 maximum"}', both],
  [400, body('input length and `max_tokens` exceed context limit: 9000 + 500 > 8192, decrease input length'), both],
  [413, '<html>Request Entity Too Large</html>', {}],
  [400, body('too big', { type: 'exceed_context_size_error', n_prompt_tokens: 9000, n_ctx: 8192 }), both],
  [500, 'request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it', both],
  [400, body(`${limit} you requested 500 output tokens and your prompt contains at least 9000 input tokens`), both],
  [400, body('The input token count (9000) exceeds the maximum number of tokens allowed (8192).'), both],
  [400, body('The input token count exceeds the maximum number of tokens allowed 8192.'), { window: 8192 }],
])('reads an overflow from %s %s', (status, text, expected) => {
  expect(readOverflow(status, text)).toStrictEqual(expected);
});

test.each([
  [429, body('Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000.')],
  [429, body('Too many tokens. Reduce the prompt below the maximum context length.')],
  [413, body('Request too large on tokens per minute (TPM): Limit 6000', { code: 'rate_limit_exceeded' })],
  [undefined, body('This would exceed 20,000 input tokens per minute.', { type: 'rate_limit_error' })],
  [400, body('max_tokens: 100000 > 64000, which is the maximum allowed number of output tokens')],
  [500, ''],
])('sees no overflow in %s %s', (status, text) => {
  expect(readOverflow(status, text)).toBeUndefined();
});
