import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { historyToolDefinitions } from '../../src/context/history-tools/definitions.ts';
import { runHistoryTool } from '../../src/context/history-tools/run.ts';
import type { Original } from '../../src/context/summary/types.ts';
import { tokensOf } from '../support/mock-turn.ts';

const said = (...texts: string[]): Original[] =>
  texts.map((content, index) => ({ id: `m${index}`, role: index % 2 ? 'assistant' : 'user', content }));
const quotesOf = (page: string) => page.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));

/** Follows the last line of each page, as a model would. */
function allPages(name: string, first: object, history: Original[]) {
  const pages = [];
  for (let input: unknown = first; input; ) {
    const page = runHistoryTool(name, input, history);
    pages.push(page);
    input = /history_\w+ (\{[^\n]*\})\]$/.exec(page.slice(page.lastIndexOf('\n')))?.[1];
  }
  return pages;
}

function expectWholeRead(history: Original[]) {
  const pages = allPages('history_read', {}, history);
  const read = new Map();
  for (const { id, text } of pages.flatMap(quotesOf)) read.set(id, (read.get(id) ?? '') + text);
  expect([...read]).toEqual(history.map(({ id, content }) => [id, content]));
  for (const page of pages) expect(tokensOf(page)).toBeLessThanOrEqual(2000);
  return pages;
}

describe('history_read', () => {
  test.each([
    ['English', 'The build failed on line 42. '.repeat(1000)],
    ['Chinese', '数据库迁移失败，鑫龘请回滚。'.repeat(700)],
    ['emoji and escapes', '🧵"\\\n\u0001<|endoftext|>'.repeat(600)],
  ])('pages through a long message in %s', (_, text) => {
    expect(expectWholeRead(said('Before', text, 'After')).length).toBeGreaterThan(3);
  });

  test('any history comes back whole, in bounded pages', () => {
    const text = fc.tuple(fc.string({ unit: 'grapheme' }), fc.nat(150)).map(([unit, n]) => `${unit} `.repeat(n));
    const texts = fc.array(text, { minLength: 1, maxLength: 12 });
    fc.assert(
      fc.property(texts, (each) => void expectWholeRead(said(...each))),
      { seed: 1, numRuns: 25 },
    );
  });

  test('starts at an id and an offset, however the model writes them', () => {
    const history: Original[] = [...said('first'), { id: '12', role: 'user', content: 'abcdef' }];
    const page = runHistoryTool('history_read', { id: '12', offset: 2 }, history);
    expect(page).toMatch(/^\[Quoted from the history/);
    expect(quotesOf(page)).toEqual([{ id: '12', role: 'user', offset: 2, text: 'cdef' }]);
    expect(runHistoryTool('history_read', '{"id": 12, "offset": "2"}', history.values())).toBe(page);
    for (const nothing of ['', '{}', undefined, { id: null, offset: null }, { id: '' }]) {
      expect(quotesOf(runHistoryTool('history_read', nothing, history))).toHaveLength(2);
    }
  });

  test('shows injected context, which may have been cut, and no thinking', () => {
    const content = [
      { type: 'context', text: 'Use tabs.' },
      { type: 'reasoning', text: 'Hmm.' },
      { type: 'text', text: 'Go on.' },
    ];
    const [{ text }] = quotesOf(runHistoryTool('history_read', {}, [{ id: 'a', role: 'user', content }]));
    expect(text).toBe('Go on.\n\n[Added by the app] Use tabs.');
  });
});

describe('history_grep', () => {
  const grep = (input: object, history: Original[]) => quotesOf(runHistoryTool('history_grep', input, history));
  const exchange = (id: string, toolName: string, input: object, output: string): Original[] => [
    { id: `${id}-call`, role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'c', toolName, input }] },
    { id: `${id}-result`, role: 'tool', content: [{ type: 'tool-result', toolCallId: 'c', output }] },
  ];

  test('is literal and ignores case, and its offsets suit history_read', () => {
    const history = said(`${'İ'.repeat(300)} call F(a.*b) in Été`, 'f(axxb)');
    const [match, ...others] = grep({ text: 'f(A.*b) in éTÉ' }, history);
    expect(others).toEqual([]);
    expect(match.snippet).toContain('F(a.*b)');
    const [read] = quotesOf(runHistoryTool('history_read', { id: match.id, offset: match.offset }, history));
    expect(read.text).toBe(match.snippet);
  });

  test("searches tool text and by role, but not the history tools' own calls", () => {
    const history = [
      ...said('Which port?'),
      ...exchange('own', 'history_grep', { text: 'port' }, 'Which port?'),
      ...exchange('shell', 'bash', { command: 'grep port .env' }, 'PORT=8123'),
    ];
    expect(grep({ text: 'port' }, history).map(({ id }) => id)).toEqual(['m0', 'shell-call', 'shell-result']);
    expect(grep({ text: 'port', role: 'tool' }, history)).toMatchObject([{ snippet: 'PORT=8123' }]);
  });

  test('pages through every match, and keeps each in its snippet', () => {
    const history = said(...Array.from({ length: 25 }, () => `${'龘𠀀'.repeat(100)}端口${'龘𠀀'.repeat(100)}`));
    const pages = allPages('history_grep', { text: '端口' }, history);
    expect(pages.flatMap(quotesOf).map(({ id }) => id)).toEqual(history.map(({ id }) => id));
    for (const { snippet } of pages.flatMap(quotesOf)) expect(snippet).toContain('端口');
    for (const page of pages) expect(tokensOf(page)).toBeLessThanOrEqual(2000);
  });
});

test.each([
  ['history_read', '{"id": ', /JSON object/],
  ['history_read', { offset: -1 }, /offset: /],
  ['history_read', { id: 'gone' }, /No message has the id "gone"/],
  ['history_read', { offset: 99 }, /only 5 characters/],
  ['history_grep', { pattern: 'x' }, /text: /],
  ['history_grep', { text: 'x', role: 'bot' }, /role: .*"user"/],
  ['history_grep', { text: 'hello', page: 4 }, /end on page 1/],
  ['history_grep', { text: 'h.*o' }, /No match.*literally/],
])('%s %j tells the model what to change', (name, input, expected) => {
  expect(runHistoryTool(name, input, said('hello'))).toMatch(expected);
});

test('another tool is not found', () => {
  expect(() => runHistoryTool('bash', {}, [])).toThrow(expect.objectContaining({ status: 404 }));
});

test("the definitions have each provider's shape", () => {
  const name = 'history_grep';
  const schema = { type: 'object', required: ['text'] };
  expect(historyToolDefinitions('openai')[1]).toMatchObject({
    type: 'function',
    function: { name, parameters: schema },
  });
  expect(historyToolDefinitions('anthropic')[1]).toMatchObject({ name, input_schema: schema });
  expect(historyToolDefinitions('ai-sdk')[1]).toMatchObject({ type: 'function', name, inputSchema: schema });
});
