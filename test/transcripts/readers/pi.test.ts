import { expect, test } from 'vitest';
import { readPi } from '../../../src/transcripts/readers/pi/read-pi.ts';
import { outline, readWith } from '../../support/agent-logs.ts';

const read = readWith(readPi);
const header = { type: 'session', id: 's', parentSession: '/sessions/2026-01-02T03-04-05-678Z_parent.jsonl' };
const say = (role, content, id?, parentId?, rest = {}) => ({
  type: 'message',
  id,
  parentId,
  message: { role, content, ...rest },
});

test('follows the last entry to the root', async () => {
  const { sessions, messages } = await read(
    header,
    say('user', 'plan', 'a', null),
    say('user', 'try A', 'b', 'a'),
    { type: 'branch_summary', id: 'c', parentId: 'a', summary: 'A failed' },
    { type: 'label', id: 'd', parentId: 'c' },
    say('user', 'try B', 'e', 'd'),
  );
  expect(sessions).toMatchObject([{ source: 'pi', parentId: 'parent' }]);
  expect(outline(messages)).toEqual(['user: plan', '~user: try A', 'system: [context]', 'user: try B']);
});

test.each([{ firstKeptEntryId: 'c' }, { firstKeptEntryIndex: 3 }, { retainedTail: [{}] }])(
  'a compaction stops short of %j',
  async (kept) => {
    const { summaries } = await read(header, ...['a', 'b', 'c'].map((id) => say('user', id, id)), {
      type: 'compaction',
      summary: 'gist',
      ...kept,
    });
    expect(summaries).toMatchObject([{ text: 'gist', firstMessageId: 'a', lastMessageId: 'b' }]);
  },
);

test.each(['Sender: ⟦openclaw:ctx⟧', 'Sender (untrusted metadata):'])(
  'unwraps OpenClaw text under %s',
  async (label) => {
    const text = `Context:\n<active_memory_plugin>\nold\n</active_memory_plugin>\n\n${label}\n\`\`\`json\n{"name":"tester"}\n\`\`\`\n\n[Mon 2026-02-23 10:54 UTC] water the ferns`;
    const { sessions, messages } = await read(header, say('user', text));
    expect(sessions[0].source).toBe('openclaw');
    expect(outline(messages)).toEqual(['user: [context] [context] water the ferns']);
    expect(messages[0].name).toBe('tester');
  },
);

test('drops heartbeats and the relayed copy of a reply', async () => {
  const relayed = (text) => say('assistant', text, undefined, undefined, { model: 'delivery-mirror' });
  const { messages } = await readWith(readPi, '.openclaw/s.jsonl')(
    header,
    say('user', 'Read HEARTBEAT.md if it exists.'),
    say('assistant', 'HEARTBEAT_OK'),
    say('assistant', '[[reply_to_current]] Done.'),
    relayed('Done.'),
    relayed('Reminder.'),
  );
  expect(outline(messages)).toEqual(['assistant: Done.', 'assistant: Reminder.']);
  expect(messages[1].model).toBeUndefined();
});
