import { expect, test } from 'vitest';
import { openDatabase } from '../../src/archive/database.ts';
import { messageEncoder } from '../../src/archive/encode-message.ts';
import { iterateMessages } from '../../src/archive/messages.ts';
import { SessionWriter } from '../../src/archive/session-writer.ts';
import { createSession } from '../../src/archive/sessions.ts';
import { createSpace } from '../../src/archive/spaces.ts';
import { withoutRecalled } from '../../src/archive/without-recalled.ts';
import { entryText } from '../../src/recall/passages.ts';
import { wrapMemory } from '../../src/transcripts/memory-wrapper.ts';

const db = openDatabase(':memory:');
const space = createSpace(db, 'me');
let count = 0;

/** The words that the index gets of the last message. */
function indexed(...messages) {
  const session = createSession(db, space, { id: `s${count++}`, source: 'api' });
  new SessionWriter(db, session, 'append', 0).write(messages.map(messageEncoder()));
  const entry = [...iterateMessages(db, session.key)].at(-1);
  const { text } = entryText(withoutRecalled(db, entry));
  expect(text).toHaveLength(entryText(entry).text.length);
  return text.match(/\S+/g)?.join(' ') ?? '';
}

const call = (toolCallId, toolName, input) => ({ type: 'tool-call', toolCallId, toolName, input });
const result = (toolCallId, output) => ({ type: 'tool-result', toolCallId, output });

test.each([
  ['mcp__threadkeep__memory_search', {}, true],
  ['mcp_threadkeep_memory_get', {}, true],
  ['mcp__plugin_kit_threadkeep__memory_resume', {}, true],
  ['threadkeep.memory_search', {}, true],
  ['mcp__other__memory_search', {}, false],
  ['Bash', { command: 'threadkeep recall "kites"' }, true],
  ['Bash', { command: 'cd app && THREADKEEP_SPACE=me npx -y threadkeep resume | head' }, true],
  ['shell', { command: ['bash', '-lc', './node_modules/.bin/threadkeep show abc'] }, true],
  ['exec_command', { cmd: 'threadkeep brief' }, true],
  ['Bash', { command: 'grep "threadkeep recall" README.md' }, false],
  ['Bash', { command: 'threadkeep import' }, false],
  ['Read', { path: '/src/threadkeep/README.md' }, false],
])('the call %s %j and its result are left out: %s', (name, input, isOurs) => {
  const calls = { role: 'assistant', content: [call('a', name, input), call('b', 'ls', {})] };
  const results = { role: 'tool', content: [result('a', 'recalled'), result('b', 'listed')] };
  expect(indexed(calls) === 'ls').toBe(isOurs);
  expect(indexed(calls, results)).toBe(isOurs ? 'listed' : 'recalled listed');
});

test("knows a provider's own parts", () => {
  const use = { type: 'tool_use', id: 'a', name: 'mcp__threadkeep__memory_get', input: {} };
  const answer = { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'recalled' }] };
  const reply = { role: 'user', content: [answer, { type: 'text', text: 'go on' }] };
  expect(indexed({ role: 'assistant', content: [use] }, reply)).toBe('go on');
  const asking = [
    { type: 'text', text: 'Looking.' },
    { ...use, input: { query: 'kites' } },
  ];
  expect(indexed({ role: 'assistant', content: asking })).toBe('Looking.');
});

test.each([
  [`before ${wrapMemory('recalled')} after`, 'before after'],
  [`before ${wrapMemory('recalled').slice(0, -10)}`, 'before'],
  ['what is <threadkeep-memory> for?', 'what is <threadkeep-memory> for?'],
])('of %j it gets %j', (content, expected) => {
  expect(indexed({ role: 'user', content })).toBe(expected);
});
