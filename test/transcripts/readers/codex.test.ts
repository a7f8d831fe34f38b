import { expect, test } from 'vitest';
import { isCodex, readCodex } from '../../../src/transcripts/readers/codex/read-codex.ts';
import { outline, readWith } from '../../support/agent-logs.ts';

const read = readWith(readCodex);
const meta = (payload = {}) => ({ type: 'session_meta', payload: { id: 't', ...payload } });
const item = (role, ...texts) => ({
  type: 'response_item',
  payload: { type: 'message', role, content: texts.map((text) => ({ text })) },
});
const event = (type, rest = {}) => ({ type: 'event_msg', payload: { type, ...rest } });
const tokens = (total) =>
  event('token_count', {
    info: { total_token_usage: { total }, last_token_usage: { input_tokens: 5, output_tokens: 2 } },
  });

test('pairs copies by position, fills gaps from events and counts a call once', async () => {
  const prompt = [item('user', 'continue'), event('user_message', { message: 'continue' })];
  const { messages } = await read(
    meta(),
    item('user', '# AGENTS.md instructions for /app', '<environment_context>x</environment_context>'),
    ...prompt,
    ...prompt,
    event('agent_message', { message: 'ok' }),
    item('assistant', 'ok'),
    tokens(7),
    event('item_completed', { item: { type: 'AgentMessage', content: [{ type: 'Text', text: 'more' }] } }),
    tokens(7),
  );
  expect(outline(messages)).toEqual([
    'system: [context] [context]',
    'user: continue',
    'user: continue',
    'assistant: ok',
    'assistant: more',
  ]);
  expect(messages.flatMap((message) => message.usage ?? [])).toMatchObject([{ inputTokens: 5, outputTokens: 2 }]);
});

test('withdraws rolled-back turns, and a compaction covers only live messages', async () => {
  const compacted = (message) => ({
    type: 'compacted',
    payload: { message, replacement_history: [item('user', 'a').payload] },
  });
  const { messages, summaries } = await read(
    meta(),
    item('user', 'a'),
    item('assistant', 'b'),
    item('user', 'c'),
    item('assistant', 'd'),
    event('thread_rolled_back', { num_turns: 1 }),
    compacted(''),
    compacted('Another language model started to solve this problem. Here is the summary:\nThe gist.'),
  );
  expect(outline(messages)).toEqual(['user: a', 'assistant: b', '~user: c', '~assistant: d']);
  expect(summaries).toMatchObject([{ text: '', lastMessageId: messages[1].id }, { text: 'The gist.' }]);
});

test("a subagent's replayed turns keep the parent's ids and cost nothing", async () => {
  const turn = (turn_id, text) => [
    event('task_started', { turn_id }),
    item('user', text),
    item('assistant', 'ok'),
    tokens(text),
  ];
  const inherited = turn('019d0001-0000-7000', 'plan');
  const parent = await read(meta(), ...inherited);
  const source = { subagent: { thread_spawn: { parent_thread_id: 't' } } };
  const { sessions, messages } = await read(
    meta({ id: '019d0002-0000-7000', source }),
    meta(),
    ...inherited,
    ...turn('019d0003-0000-7000', 'review'),
  );
  expect(sessions).toMatchObject([{ id: '019d0002-0000-7000', parentId: 't' }]);
  expect(messages.slice(0, 2).map(({ id }) => id)).toEqual(parent.messages.map(({ id }) => id));
  expect(messages.map(({ name, usage }) => name ?? usage?.outputTokens)).toEqual([
    undefined,
    undefined,
    'parent agent',
    2,
  ]);
});

test('reads a log without envelopes', async () => {
  const records = [
    { id: 'old', timestamp: '2025-08-01T10:00:00Z' },
    { record_type: 'state' },
    { type: 'function_call', name: 'shell', call_id: 'c', arguments: '{"command":"ls"}' },
    { type: 'function_call_output', call_id: 'c', output: 'a.txt' },
  ];
  expect(isCodex(records)).toBe(true);
  const { messages, warnings } = await read(...records);
  expect(messages.map(({ content }) => content)).toMatchObject([
    [{ input: { command: 'ls' } }],
    [{ toolName: 'shell', output: 'a.txt' }],
  ]);
  expect(warnings).toEqual([]);
});
