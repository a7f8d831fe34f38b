import { expect, test } from 'vitest';
import { MAX_VALUES } from '../../../src/transcripts/input/parse-json.ts';
import { toolInput } from '../../../src/transcripts/provider-parts.ts';
import { agentLogs } from '../../support/growing-logs.ts';
import { read } from '../../support/read-content.ts';
import { jsonl } from '../../support/transcript-file.ts';

const said = (content: string) => JSON.stringify({ role: 'user', content });
const manyValues = `[${'0,'.repeat(MAX_VALUES)}0]`;
const crowded = `{"role":"user","content":"crowded","extra":${manyValues}}`;

test.each([
  ['line', [said('first'), crowded, said('last')].join('\n')],
  ['entry', `[\n${[said('first'), crowded, said('last')].join(',\n')}\n]`],
])('skips the %s that holds too many values', async (place, text) => {
  const { messages, warnings } = await read(text);
  expect(messages.map(({ content }) => content)).toEqual(['first', 'last']);
  expect(warnings).toEqual([`${place} 2 holds more than 3000000 JSON values and was skipped`]);
});

test('does not count what stands inside a string', async () => {
  const content = `a quote " and ${manyValues} and a backslash \\`;
  const { messages, warnings } = await read([said(content), said('last')].join('\n'));
  expect(messages.map((message) => message.content.length)).toEqual([content.length, 4]);
  expect(warnings).toEqual([]);
});

test("keeps a tool's arguments as text when they hold too many values", () => {
  expect(toolInput(manyValues) === manyValues).toBe(true);
});

test("names a log's first damaged lines, and counts them all", async () => {
  const log = jsonl(...agentLogs.pi('s', Array(100).fill('turn')));
  const { messages, warnings } = await read(log + '1\n'.repeat(25_000));
  expect(messages).toHaveLength(200);
  expect(warnings).toHaveLength(10_001);
  expect(warnings.slice(0, 2)).toEqual([
    '25000 lines in all were skipped',
    'line 202 is not a JSON object and was skipped',
  ]);
});
