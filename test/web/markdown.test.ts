import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from '../../src/web/text/markdown.tsx';
import { findPassage, findTerms, landmarkOf } from '../../src/web/text/ranges.ts';

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#x27': "'" };
const html = (text: string, ranges = undefined) => renderToStaticMarkup(createElement(Markdown, { text, ranges }));
const textOf = (markup: string) => markup.replace(/<[^>]*>/g, '').replace(/&(#?\w+);/g, (_, name) => ENTITIES[name]);
const marksIn = (markup: string) =>
  Array.from(markup.matchAll(/<mark[^>]*>(.*?)<\/mark>/gs), ([, inner]) => textOf(inner));

test.each([
  'Lint src/**/*.ts and test/**/*.ts',
  'Match **/*.md or **/*.txt',
  'Open __init__.py and _private_',
  String.raw`C:\Users\ada\.config\_new\*.json and \\server\share`,
  '2*3*4 is 24, and 2**3**2 is 512',
  'def f(*args, **kwargs): pass',
  'Write &amp; for & and &lt;b&gt; for <b>',
  'handlers[name](event) and ![chart](chart.png)',
  '[id]: the key of a row',
  'Use ~~/a and ~~/b, or [^a-z] in <https://example.com>',
  '<div>\nin a block\n</div>',
  'a line that goes on \\\nhere',
  'Title\n=====',
  '>>> print(1)',
  '007. Bond',
  '| a |\n| - |\n| `x\\|y` |',
  '| a | b |\n| - | - |\n| x | y | z |',
])('%j is shown as it was written', (text) => expect(textOf(html(text))).toBe(text));

test('what is surely formatting is formatted, and a list keeps its numbers', () => {
  const markup = html('## Plan\n\n**Bold:** `code`\n\n3. three\n7. seven\n\n| a |\n| - |\n| **x** |');
  for (const part of ['<h2>Plan', '<strong>Bold:</strong>', '<code>code', '<li value="7">', '<td><strong>x'])
    expect(markup).toContain(part);
});

test('a highlight falls on its own word, in any nesting of blocks', () => {
  const word = fc.constantFrom(
    'heron',
    'otter',
    '**heron**',
    '`heron`',
    '_x_',
    'a\\_b',
    '&amp;',
    'www.example.com',
    '[heron](https://example.com)',
  );
  const lines = fc.array(
    fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' ')),
    { minLength: 1, maxLength: 4 },
  );
  const wrappers = [
    (inner) => inner.map((line) => `> ${line}`),
    (inner) => inner.map((line, index) => (index ? '   ' : '1. ') + line),
    (inner) => ['````````otter', ...inner, '````````'],
  ];
  const block = fc
    .tuple(lines, fc.shuffledSubarray(wrappers))
    .map(([inner, around]) => around.reduce((text, wrap) => wrap(text), inner));
  fc.assert(
    fc.property(fc.array(block, { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', '\r\n'), (blocks, end) => {
      const text = blocks.map((each) => each.join(end)).join(end + end);
      const ranges = findTerms(['heron'])(text);
      expect(marksIn(html(text, ranges))).toEqual(ranges.map(() => 'heron'));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a passage is found by its landmark, also without any of the terms', () => {
  const text = 'A heron flew by.\nNothing else.\nThe heron nests here.\nBirds breed in spring.';
  const anchorOf = (passage: string, terms: string[]) =>
    findPassage(
      terms,
      landmarkOf(passage, terms),
    )(text)
      .filter(({ isAnchor }) => isAnchor)
      .map(({ start }) => text.slice(start, start + 11));
  expect(anchorOf('Nothing else.\nThe heron nests here.', ['heron'])).toEqual(['heron nests']);
  expect(anchorOf('Birds breed in spring.', ['heron'])).toEqual(['Birds breed']);
});
