import { expect, test } from 'vitest';
import { FileTimes } from '../../../src/transcripts/input/file-times.ts';
import { readGeminiDocument, readGeminiLog } from '../../../src/transcripts/readers/gemini-cli/read-gemini-cli.ts';
import { outline, readWith } from '../../support/agent-logs.ts';

const read = readWith(readGeminiLog);
const header = { sessionId: 's', projectHash: 'p' };
const user = (id, text = id) => ({ id, type: 'user', content: [{ text }] });
const reply = (id, content = id, rest = {}) => ({ id, type: 'gemini', content, ...rest });

test.each([1, 150])('a version written %i records later replaces the message in place', async (gap) => {
  const toolCalls = [{ id: 'c', name: 'ls', result: [{ functionResponse: { response: { output: 'a.txt' } } }] }];
  const { messages } = await read(
    header,
    reply('a'),
    user('b'),
    ...Array(gap).fill({ $set: {} }),
    reply('a', 'a', { toolCalls }),
  );
  expect(outline(messages)).toEqual(['assistant: a [tool-call]', 'tool: [tool-result]', 'user: b']);
});

test.each([
  ['b', ['user: a', '~assistant: b', '~user: c', 'user: d']],
  ['unknown', ['~user: a', '~assistant: b', '~user: c', 'user: d']],
])('rewinds to %s', async ($rewindTo, expected) => {
  expect(outline((await read(header, user('a'), reply('b'), user('c'), { $rewindTo }, user('d'))).messages)).toEqual(
    expected,
  );
});

test.each(['c', 'renamed'])('keeps what a compaction drops when the tail has the id %s', async (id) => {
  const snapshot = [
    user('sum', '<state_snapshot>gist</state_snapshot>'),
    reply('ack', 'Got it. Thanks for the additional context!'),
    user(id, 'c'),
  ];
  const { messages, summaries } = await read(header, user('a'), reply('b'), user('c'), {
    $set: { messages: snapshot },
  });
  expect(outline(messages)).toEqual(['user: a', 'assistant: b', 'user: c']);
  expect(summaries).toMatchObject([{ text: 'gist', firstMessageId: 'a', lastMessageId: 'b' }]);
});

test('leaves noise out, and reads a legacy document as its JSONL twin', async () => {
  const messages = [
    user('a', '<session_context>x</session_context>'),
    user('b', '/help'),
    user('c', '/tmp is full'),
    { id: 'd', type: 'info', content: 'x' },
  ];
  const log = await read(header, ...messages, { $set: { summary: 'Disk' } });
  expect(outline(log.messages)).toEqual(['system: [context]', 'user: /tmp is full']);
  expect([...readGeminiDocument({ ...header, summary: 'Disk', messages }, '', new FileTimes('UTC'))]).toEqual(
    log.events,
  );
});

test("takes a subagent's parent from its folder", async () => {
  const { sessions, messages } = await readWith(readGeminiLog, 'chats/parent/s.jsonl')(
    { ...header, kind: 'subagent' },
    user('a'),
  );
  expect([sessions[0].parentId, messages[0].name]).toEqual(['parent', 'parent agent']);
});

test('a summary stops short of the kept tail when a new message stands between them', async () => {
  const snapshot = [user('sum', '<state_snapshot>gist</state_snapshot>'), user('new'), reply('b'), user('c')];
  const { summaries } = await read(header, user('a'), reply('b'), user('c'), { $set: { messages: snapshot } });
  expect(summaries).toMatchObject([{ firstMessageId: 'a', lastMessageId: 'a' }]);
});
