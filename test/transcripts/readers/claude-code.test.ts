import { expect, test } from 'vitest';
import { readClaudeCode } from '../../../src/transcripts/readers/claude-code/read-claude-code.ts';
import { outline, readWith } from '../../support/agent-logs.ts';

const read = readWith(readClaudeCode);
const line = (type, uuid, parentUuid, rest) => ({ type, uuid, parentUuid, sessionId: 's', ...rest });
const user = (uuid, parent, content, rest = {}) => line('user', uuid, parent, { message: { content }, ...rest });
const reply = (uuid, parent, content, message = {}) =>
  line('assistant', uuid, parent, { message: { id: uuid, content, ...message } });
const queue = (operation, content?) => ({ type: 'queue-operation', operation, content, sessionId: 's' });
const call = (id) => [{ type: 'tool_use', id, name: 'Read', input: {} }];
const result = (id, content = 'ok', is_error = false) => [{ type: 'tool_result', tool_use_id: id, content, is_error }];

test('joins a split reply, counts its usage once and keeps parallel tool calls live', async () => {
  const usage = (output_tokens) => ({ id: 'm', usage: { input_tokens: 1, cache_read_input_tokens: 9, output_tokens } });
  const { messages } = await read(
    user('u', null, 'go'),
    reply('a', 'u', 'Reading.', usage(1)),
    reply('b', 'a', call('1'), usage(1)),
    user('r1', 'b', result('1')),
    reply('c', 'b', call('2'), usage(7)),
    user('r2', 'c', result('2')),
  );
  expect(outline(messages)).toEqual([
    'user: go',
    'assistant: Reading. [tool-call]',
    'tool: [tool-result]',
    'assistant: [tool-call]',
    'tool: [tool-result]',
  ]);
  expect(messages.flatMap((message) => message.usage ?? [])).toMatchObject([{ inputTokens: 10, outputTokens: 7 }]);
  expect(messages[2].content).toMatchObject([{ toolName: 'Read' }]);
});

test('marks a rewound prompt and what followed it', async () => {
  const { messages } = await read(
    user('u', null, 'hi'),
    reply('a', 'u', 'hello'),
    line('system', 'hook', 'a', {}),
    user('old', 'hook', 'tabs'),
    reply('b', 'old', 'done'),
    user('new', 'a', 'spaces'),
  );
  expect(outline(messages).slice(1)).toEqual(['assistant: hello', '~user: tabs', '~assistant: done', 'user: spaces']);
});

test('a summary leaves out the preserved tail, and repeated or mis-parented lines change nothing', async () => {
  const early = [user('u', null, 'one'), reply('a', 'u', 'two'), user('tail', 'a', 'three')];
  const text =
    'This session is being continued from a previous conversation that ran out of context. The summary below covers the earlier portion of the conversation.\n\nThe gist.\n\nPlease continue the conversation from where we left it off.';
  const { messages, summaries } = await read(
    ...early,
    line('system', 'c', null, {
      subtype: 'compact_boundary',
      logicalParentUuid: 'gone',
      compactMetadata: { preservedSegment: { headUuid: 'tail' } },
    }),
    user('sum', 'c', text, { isCompactSummary: true }),
    ...early,
    user('next', 'a', 'four'),
  );
  expect(outline(messages)).toEqual(['user: one', 'assistant: two', 'user: three', 'user: four']);
  expect(summaries).toEqual([{ id: 'sum', text: 'The gist.', firstMessageId: 'u', lastMessageId: 'a' }]);
});

test.each([
  ['<ide_selection>x</ide_selection>fix this', ['user: [context] fix this']],
  ['why is <system-reminder>x</system-reminder> shown?', ['user: why is <system-reminder>x</system-reminder> shown?']],
  ['<command-name>/review</command-name>\n  <command-args>the parser</command-args>', ['user: /review the parser']],
  ['<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>', ['system: [context] [context]']],
  ['[Request interrupted by user]', []],
  [
    result('1', "The user doesn't want to proceed. To go on, the user said:\nuse a map", true),
    ['tool: [tool-result]', 'user: use a map'],
  ],
])('tells speech from injected text in %j', async (content, expected) => {
  expect(outline((await read(user('u', null, content))).messages)).toEqual(expected);
});

test('keeps a queued prompt once, under one id before and after its delivery', async () => {
  const queued = [queue('enqueue', 'add tests'), queue('remove')];
  const before = await read(...queued);
  const delivered = await read(
    ...queued,
    line('attachment', 'q', null, { attachment: { type: 'queued_command', prompt: 'add tests' } }),
  );
  expect(delivered.messages).toEqual(before.messages);
  const saidAgain = await read(...queued, reply('a', null, 'ok'), user('u', 'a', 'add tests'));
  expect(outline(saidAgain.messages)).toEqual(['user: add tests', 'assistant: ok', 'user: add tests']);
});

test('gives subagents their own sessions, inline or in a file', async () => {
  const brief = user('b', null, 'search', { isSidechain: true, agentId: 'x' });
  const own = await read(brief);
  expect(own.sessions).toMatchObject([{ id: 's:agent-x', parentId: 's' }]);
  expect(own.messages[0].name).toBe('parent agent');
  const inline = await read(user('u', null, 'go'), brief, reply('a', 'u', 'found'));
  expect(inline.sessions.map(({ id }) => id)).toEqual(['s', 's:agent-x']);
  expect(outline(inline.messages)).toEqual(['user: go', 'assistant: found', 'user: search']);
});

test("ignores another session's title and counts unknown types in one warning", async () => {
  const title = (summary, leafUuid) => ({ type: 'summary', summary, leafUuid });
  const { sessions, warnings } = await read(
    title('Ours', 'u'),
    title('Theirs', 'z'),
    user('u', null, 'hi'),
    { type: 'new' },
    { type: 'new' },
  );
  expect(sessions[0].title).toBe('Ours');
  expect(warnings).toEqual(['records of unknown type were skipped: "new" (2)']);
});
