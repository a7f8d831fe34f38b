import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readClaudeCode } from '../../../src/transcripts/readers/claude-code/read-claude-code.ts';
import { readCodex } from '../../../src/transcripts/readers/codex/read-codex.ts';
import { readGeminiLog } from '../../../src/transcripts/readers/gemini-cli/read-gemini-cli.ts';
import { readPi } from '../../../src/transcripts/readers/pi/read-pi.ts';
import { collect, fileOf, jsonl } from '../../support/transcript-file.ts';

const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
const mostly = (valid) => fc.oneof({ arbitrary: valid, weight: 9 }, { arbitrary: junk, weight: 1 });
const pick = (words: string) => mostly(fc.constantFrom(...words.split(' ')));
const id = pick('a b c d a-2');
const text = pick('yes no <skill>x</skill> <state_snapshot>x</state_snapshot>');
const block = fc.record({ type: pick('text thinking tool_use tool_result toolCall image'), text, id, content: text });
const content = mostly(fc.oneof(text, fc.array(mostly(block), { maxLength: 2 })));
const role = pick('user assistant toolResult');
const message = mostly(fc.record({ id, role, content, usage: junk }));
const gemini = fc.record({ id, type: pick('user gemini'), content, toolCalls: content, tokens: junk });
const payload = fc.record({
  type: pick('message user_message agent_message function_call function_call_output thread_rolled_back token_count'),
  role,
  content,
  message: text,
  info: junk,
  num_turns: junk,
});
const piRecord = fc.record({
  type: pick('message message compaction session'),
  id,
  parentId: id,
  firstKeptEntryId: id,
  summary: text,
  message,
  timestamp: junk,
});

describe.each([
  [
    'Claude Code',
    readClaudeCode,
    fc.record({
      type: pick('user assistant system queue-operation'),
      uuid: id,
      parentUuid: id,
      sessionId: id,
      isSidechain: fc.boolean(),
      isCompactSummary: fc.boolean(),
      operation: pick('enqueue remove popAll'),
      content,
      message,
      timestamp: junk,
    }),
  ],
  [
    'Codex',
    readCodex,
    fc.record({ type: pick('response_item event_msg compacted session_meta'), payload: mostly(payload) }),
  ],
  ['pi', readPi, piRecord],
  ['OpenClaw', (file) => readPi({ ...file, name: '.openclaw/s.jsonl' }), piRecord],
  [
    'Gemini CLI',
    readGeminiLog,
    fc.oneof(
      gemini,
      fc.record({ $rewindTo: id }),
      fc.record({ $set: fc.record({ messages: mostly(fc.array(gemini, { maxLength: 3 })) }) }),
    ),
  ],
])('%s', (_name, reader, record) => {
  test('any records give unique ids and live ranges, whatever the line ends', async () => {
    const property = fc.asyncProperty(fc.array(mostly(record), { maxLength: 20, size: 'max' }), async (records) => {
      const log = jsonl(...records);
      const { events } = await collect(reader(fileOf(log)));
      expect(events[0].type).toBe('session');
      let seen = new Map();
      for (const event of events) {
        if (event.type === 'session') seen = new Map();
        if (event.type === 'message') {
          expect(seen.has(event.message.id)).toBe(false);
          seen.set(event.message.id, !event.message.superseded);
        }
        if (event.type === 'summary' && event.summary.lastMessageId)
          expect(seen.get(event.summary.lastMessageId)).toBe(true);
      }
      const resaved = await collect(reader(fileOf(`\uFEFF${log.replaceAll('\n', '\r\n\r\n')}`, '', 61)));
      const kept = (all) => all.filter(({ type }) => type !== 'warning');
      expect(kept(resaved.events)).toEqual(kept(events));
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('warns once of a damaged line and of one nested too deeply', async () => {
    const { warnings } = await collect(reader(fileOf(`{"a":${'['.repeat(9999)}${']'.repeat(9999)}}\n{"type":`)));
    expect(warnings).toEqual([
      expect.stringMatching(/^line 1 is nested/),
      expect.stringMatching(/^line 2 is not valid/),
    ]);
  });
});
