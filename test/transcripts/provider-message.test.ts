import { expect, it } from 'vitest';
import { fromProviderMessage } from '../../src/transcripts/provider-message.ts';
import { said } from '../support/read-content.ts';

const call = { type: 'tool-call', toolCallId: 'c', toolName: 'sum', input: { a: 1 } };
const result = { type: 'tool-result', toolCallId: 'c', output: '2' };
const named = { ...result, toolName: 'sum' };
const ids = { toolCallId: 'c', toolName: 'sum' };

it.each([
  [{ role: 'developer', content: [{ type: 'input_text', text: 'Hi' }] }, [['system', 'Hi']]],
  [{ role: 'assistant', content: null }, []],
  [
    { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'sum', arguments: '{"a":1}' } }] },
    [['assistant', [call]]],
  ],
  [{ role: 'tool', tool_call_ids: ['c'], content: '2' }, [['tool', [result]]]],
  [{ type: 'function_call', id: 'fc', call_id: 'c', name: 'sum', arguments: '{"a":1}' }, [['assistant', [call]]]],
  [{ type: 'function_call_output', call_id: 'c', output: '2' }, [['tool', [result]]]],
  [{ type: 'reasoning', summary: [{ text: 'Hmm' }] }, [['assistant', [{ type: 'reasoning', text: 'Hmm' }]]]],
  [
    {
      role: 'user',
      content: [
        { type: 'tool_result', tool_use_id: 'c', content: [{ type: 'text', text: '2' }] },
        { type: 'text', text: 'Hi' },
      ],
    },
    [
      ['tool', [result]],
      ['user', 'Hi'],
    ],
  ],
  [
    {
      role: 'assistant',
      parts: [{ type: 'step-start' }, { type: 'tool-sum', toolCallId: 'c', input: { a: 1 }, output: 2 }],
    },
    [['assistant', [call, named]]],
  ],
  [
    {
      role: 'assistant',
      content: 'Copy',
      parts: [{ type: 'tool-invocation', toolInvocation: { ...ids, args: { a: 1 }, result: 2 } }],
    },
    [['assistant', [call, named]]],
  ],
  [
    { role: 'tool', content: [{ type: 'tool-result', ...ids, output: { type: 'error-text', value: '2' } }] },
    [['tool', [{ ...named, isError: true }]]],
  ],
  [
    { role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }] },
    [['user', [{ type: 'file', mediaType: 'image/*' }]]],
  ],
  [
    { role: 'user', content: '<system-reminder>x</system-reminder>' },
    [['system', [{ type: 'context', text: '<system-reminder>x</system-reminder>' }]]],
  ],
])('converts %j', (raw, expected) => expect(said(fromProviderMessage(raw))).toEqual(expected));

it('counts cached tokens as input once', () => {
  const usageOf = (usage: object) => fromProviderMessage({ role: 'assistant', content: 'Hi', usage })[0]?.usage;
  const expected = { inputTokens: 10, outputTokens: 1, cacheReadTokens: 7 };
  expect(usageOf({ input_tokens: 3, cache_read_input_tokens: 7, output_tokens: 1 })).toEqual(expected);
  expect(usageOf({ prompt_tokens: 10, prompt_tokens_details: { cached_tokens: 7 }, completion_tokens: 1 })).toEqual(
    expected,
  );
});

it('keeps no base64 from a tool', () => {
  const [message] = fromProviderMessage({ role: 'tool', content: { shot: 'aB3+'.repeat(500) } });
  expect(message?.content).toEqual([{ type: 'tool-result', output: '{"shot":"[binary data]"}' }]);
});
