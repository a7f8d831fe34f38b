import { describe, expect, test } from 'vitest';
import { readTranscript } from '../../../src/transcripts/read-transcript.ts';
import { collect, fileOf, jsonl } from '../../support/transcript-file.ts';

const usage = { input_tokens: '120', output_tokens: '7' };
const gemini = (timestamp) => [
  { id: 'a', type: 'user', content: 'hi', timestamp },
  { id: 'b', type: 'gemini', content: 'hello', tokens: { input: '120', output: '7' } },
];
const logs = {
  'Claude Code': (timestamp) => [
    { type: 'user', uuid: 'a', parentUuid: null, sessionId: 's', timestamp, message: { content: 'hi' } },
    { type: 'assistant', uuid: 'b', parentUuid: 'a', sessionId: 's', message: { content: 'hello', usage } },
  ],
  Codex: (timestamp) => [
    { type: 'session_meta', payload: { id: 's' } },
    { type: 'event_msg', timestamp, payload: { type: 'user_message', message: 'hi' } },
    { type: 'event_msg', payload: { type: 'agent_message', message: 'hello' } },
    { type: 'event_msg', payload: { type: 'token_count', info: { last_token_usage: usage } } },
  ],
  pi: (timestamp) => [
    { type: 'session', id: 's' },
    { type: 'message', timestamp, message: { role: 'user', content: 'hi' } },
    { type: 'message', message: { role: 'assistant', content: 'hello', usage: { input: '120', output: '7' } } },
  ],
  'Gemini CLI': (timestamp) => [{ sessionId: 's', projectHash: 'p' }, ...gemini(timestamp)],
  'legacy Gemini CLI': (timestamp) => [{ sessionId: 's', projectHash: 'p', messages: gemini(timestamp) }],
};

describe.each(Object.entries(logs))('%s', (name, records) => {
  const text = (time) =>
    name.startsWith('legacy') ? JSON.stringify(records(time)[0], null, 2) : jsonl(...records(time));
  const read = (time) => collect(readTranscript({ ...fileOf(text(time)), timeZone: 'Asia/Tokyo' }));

  test('reads token counts in quotes, and a time without an offset in the given zone', async () => {
    const { messages, warnings } = await read('2026-03-01 18:00');
    expect(messages).toMatchObject([
      { createdAt: '2026-03-01T09:00:00.000Z' },
      { usage: { inputTokens: 120, outputTokens: 7 } },
    ]);
    expect(warnings).toEqual([]);
  });

  test('warns once of an ambiguous time', async () => {
    expect((await read('01/02/2026')).warnings).toEqual([expect.stringContaining('"01/02/2026" is unreadable')]);
  });
});
