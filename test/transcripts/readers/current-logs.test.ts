import { expect, test } from 'vitest';
import { likelyTranscripts } from '../../../src/ingest/import/zip-entry-names.ts';
import { isAgentSideFile } from '../../../src/transcripts/file-names.ts';
import { readTranscript } from '../../../src/transcripts/read-transcript.ts';
import { outline, readWith } from '../../support/agent-logs.ts';

const read = readWith(readTranscript);
const codexItem = (role, text) => ({ type: 'response_item', payload: { type: 'message', role, content: [{ text }] } });
const logs = {
  'Claude Code': [
    { type: 'user', uuid: 'u', parentUuid: null, sessionId: 's', message: { content: 'Hello' } },
    ...['api-request', 'api-request-blob', 'atis-latch', 'tools-used', 'cost-state'].map((type) => ({ type })),
  ],
  Codex: [
    { type: 'session_meta', payload: { id: 's' } },
    { type: 'response_item', payload: { type: 'additional_tools', tools: [] } },
    codexItem('user', 'Hello'),
    { type: 'token_usage_record', payload: {} },
  ],
  pi: [
    { type: 'session', version: 3, id: 's' },
    { type: 'system', id: 'a', parentId: null },
    { type: 'message', id: 'b', parentId: 'a', message: { role: 'user', content: 'Hello' } },
    { type: 'usage', id: 'c', parentId: 'b' },
    { type: 'context_edit', id: 'd', parentId: 'c' },
  ],
};

test.each(Object.entries(logs))('an ordinary %s log gives no warning, and a new record is named', async (_, log) => {
  const { messages, warnings } = await read(...log);
  expect([outline(messages), warnings]).toEqual([['user: Hello'], []]);
  expect((await read(...log, { type: 'hologram' })).warnings).toEqual([expect.stringContaining('"hologram" (1)')]);
});

test("Codex's summary is not also a reply", async () => {
  const { messages, summaries } = await read(
    ...logs.Codex,
    codexItem('assistant', 'Hi'),
    codexItem('assistant', 'They said hello.'),
    {
      type: 'compacted',
      payload: { message: 'Another language model started to solve this problem:\nThey said hello.' },
    },
  );
  expect(outline(messages)).toEqual(['user: Hello', 'assistant: Hi']);
  expect(summaries).toMatchObject([{ text: 'They said hello.' }]);
});

test("Gemini's patches give no warning, and the history that it writes again is stored once", async () => {
  const said = (id, type, text, more = {}) => ({ id, type, content: [{ text }], ...more });
  const tokens = { input: 9, output: 1 };
  const { messages, summaries, warnings } = await read(
    { sessionId: 's', projectHash: 'p' },
    ...[said('a', 'user', 'Go'), said('b', 'gemini', 'One', { tokens })],
    ...[said('c', 'user', 'Go'), said('d', 'gemini', 'Two', { tokens })],
    { $patch: { updates: [{ id: 'b', content: [{ text: 'O…' }] }] } },
    said('e', 'user', '<state_snapshot>Counted to one.</state_snapshot>'),
    said('f', 'gemini', 'Got it. Thanks for the additional context!'),
    ...[said('g', 'user', 'Go'), said('h', 'gemini', 'Two')],
    { $patch: { removeIds: ['a', 'b', 'c', 'd'] } },
    ...[said('i', 'user', 'Go'), said('j', 'gemini', 'Three', { tokens })],
    { $patch: { removeIds: ['e', 'f', 'g', 'h'] } },
  );
  expect(messages.map(({ id }) => id)).toEqual(['a', 'b', 'c', 'd', 'i', 'j']);
  expect([summaries, warnings]).toMatchObject([[{ text: 'Counted to one.', lastMessageId: 'b' }], []]);
});

test.each([
  [
    'Gemini',
    { functionCall: { name: 'ls', args: { path: '.' } } },
    { functionResponse: { name: 'ls', response: { output: 'kiln.md' } } },
  ],
  ['Bedrock', { toolUse: { name: 'ls', input: { path: '.' } } }, { toolResult: { content: [{ text: 'kiln.md' }] } }],
  ['a typed', { type: 'toolCall', name: 'ls', arguments: { path: '.' } }, { type: 'function_result', text: 'kiln.md' }],
])("a message array keeps %s tool part, whose result is not the user's", async (_, call, result) => {
  const { messages, warnings } = await read([
    { role: 'user', content: 'List', ts: 1767225600000 },
    { role: 'assistant', content: [call, { type: 'step-start' }, { type: 'hologram', frames: 3 }] },
    { role: 'user', content: [result] },
  ]);
  expect(messages).toMatchObject([
    { role: 'user', createdAt: '2026-01-01T00:00:00.000Z' },
    { role: 'assistant', content: [{ type: 'tool-call', toolName: 'ls', input: { path: '.' } }] },
    { role: 'tool', content: [{ type: 'tool-result', output: expect.stringContaining('kiln.md') }] },
  ]);
  expect(warnings).toEqual(['parts of unknown type were skipped: "hologram" (1)']);
});

test("Claude Code's records of a compaction are no subagents, in a folder or in a ZIP", () => {
  const paths = [
    'model-calls/calls.jsonl.record',
    'model-calls/calls.jsonl',
    'agent-acompact-1f.jsonl',
    'agent-a1.jsonl',
  ].map((name) => `app/s/subagents/${name}`);
  expect(paths.filter((path) => !isAgentSideFile(path))).toEqual(paths.slice(-1));
  expect(likelyTranscripts(paths.map((path) => ({ path })))).toEqual([{ path: paths.at(-1) }]);
});

test("ChatGPT's research report is a reply, and a damaged one is warned of", async () => {
  const say = (role, text) => ({ author: { role }, content: { content_type: 'text', parts: [text] } });
  const chat = (widget_state) => ({
    current_node: 'b',
    mapping: {
      a: { message: say('user', 'Compare kilns') },
      b: { parent: 'a', message: { ...say('tool', ''), metadata: { chatgpt_sdk: { widget_state } } } },
    },
  });
  const state = JSON.stringify({ report_message: say('assistant', 'Gas is cheaper.\ue200cite\ue202x\ue201') });
  expect(outline((await read(chat(state))).messages)).toEqual(['user: Compare kilns', 'assistant: Gas is cheaper.']);
  expect((await read(chat(state.slice(0, 40)))).warnings).toEqual([expect.stringContaining('damaged report')]);
});
