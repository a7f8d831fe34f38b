import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareBlocks } from '../../src/transcripts/memory-blocks/compare-blocks.ts';
import { findMemoryBlocks, withoutBlocks } from '../../src/transcripts/memory-blocks/find-blocks.ts';
import { memoryLanguages, memoryPrompt } from '../../src/transcripts/memory-blocks/prompt.ts';
import { memoryBlock } from '../support/memory-block.ts';

const lists = { shortTerm: ['Mira found a key.', '3.5 coins were paid.'], longTerm: ['Mira fears water.'] };
const clean = memoryBlock(lists.shortTerm, lists.longTerm);

test.each(
  Object.entries({
    clean,
    CRLF: clean.replaceAll('\n', '\r\n'),
    'upper case': clean.replace(/<\/?\w+>|\w+(?:-term)? memory/g, (word) => word.toUpperCase()),
    bold: clean.replace(/\[.*/g, '**$&**').replace('Conversation memory', '<b>🧠 $&</b>'),
    'bold inside': clean.replace(/\[(.*)\]/g, '[**$1**] '),
    headings: clean.replace(/\[(.*)-(.*)\]/g, '### $1 $2 '),
    colons: clean.replace(/\[(.*)\](.*)/g, '- __$1__$2:'),
    'count inside': clean.replace('](2/5)', ' (2/5)]'),
    Chinese: clean
      .replace('Conversation memory', '对话记忆')
      .replace('[Short-term memory](2/5)', '【短期记忆】（２／５）')
      .replace('[Long-term memory]', '［長期記憶］：')
      .replace('1. ', '1、'),
    'one line': clean.replaceAll('\n', '<br>'),
    'an attribute': clean.replace('<details>', '<details open>'),
    'another title': clean.replace('Conversation memory', 'Notes'),
    nested: clean.replace(/\[Long.*\n.*/, (list) => `<details><summary>${list.replace('\n', '</summary>')}</details>`),
    unclosed: clean.replace('</details>', ''),
  }),
)('reads a block: %s', (_, block) => {
  const text = `The door opens.\n\n${block}`;
  const blocks = findMemoryBlocks(text);
  expect(blocks).toMatchObject([lists]);
  expect(withoutBlocks(text, blocks)).toBe('The door opens.');
});

test.each([
  `Like so:\n\`\`\`html\n${clean}\n\`\`\``,
  `Like so:\r\n~~~\r\n${clean}\r\n~~~\r\n`,
  `\`\`\`\`\n\`\`\`\n${clean}\n\`\`\`\n\`\`\`\``,
  'Write `<details><summary>Conversation memory</summary>`, then\n[Short-term memory]',
  '<details><summary>Conversation memory</summary>It has two kinds.</details>',
  '<details><summary>Answer</summary>\nShort-term memory: holds seven items.\n</details>',
])('leaves alone %j', (text) => expect(findMemoryBlocks(text)).toEqual([]));

test('finds a block after code, a stray tag or another details element, and keeps those', () => {
  for (const before of ['```js\nrun()\n```', '```js\nrun()', 'Use <details> here.', '<details>Spoiler</details>']) {
    const text = `${before}\n\n${clean}\n\nBye.`;
    expect(withoutBlocks(text, findMemoryBlocks(text))).toBe(`${before}\n\nBye.`);
  }
});

test('an entry on memory is no label, and a placeholder no entry', () => {
  const shortTerm = ['Long-term memory loss runs in her family.'];
  expect(findMemoryBlocks(memoryBlock(shortTerm))).toMatchObject([{ shortTerm, longTerm: [] }]);
});

test.each(memoryLanguages)('reads the form that the %s prompt asks for', (language) => {
  const [block] = findMemoryBlocks(memoryPrompt(language));
  expect([block.shortTerm.length, block.longTerm.length]).toEqual([1, 1]);
});

test('blocks are exact parts of any text, in order and apart', () => {
  const part = fc.constantFrom(clean, '<details>', '</details>', '\n```\n', '对话记忆', '\n[Long-term memory]\n', 'x');
  const property = fc.property(fc.array(part, { maxLength: 12 }), (parts) => {
    const text = parts.join('');
    let reached = 0;
    for (const { start, end, text: block } of findMemoryBlocks(text)) {
      expect(start).toBeGreaterThanOrEqual(reached);
      expect(text.slice(start, end)).toBe(block);
      reached = end;
    }
  });
  fc.assert(property, { seed: 5 });
});

test('tells added, dropped, reworded and moved entries apart', () => {
  const earlier = {
    shortTerm: ['Mira paid 3 coins to the ferryman.', 'It rained.', '米拉捡到一把铜钥匙'],
    longTerm: ['Mira fears water.'],
  };
  const later = {
    shortTerm: ['Mira paid 8 coins to the ferryman.', 'A wolf howled.'],
    longTerm: ['mira fears water', '米拉捡到一把铜钥匙'],
  };
  const short = (text: string) => ({ list: 'shortTerm', text });
  expect(compareBlocks(earlier, later)).toEqual({
    added: [short('A wolf howled.')],
    dropped: [short('It rained.')],
    changed: [
      { before: short(earlier.shortTerm[2]), after: { list: 'longTerm', text: later.longTerm[1] } },
      { before: short(earlier.shortTerm[0]), after: short(later.shortTerm[0]) },
    ],
    unchanged: 1,
  });
});
