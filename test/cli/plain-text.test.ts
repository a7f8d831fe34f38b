import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainText } from '../../src/cli/terminal/plain-text.ts';

test('no control character but tab and line feed is left', () => {
  const pieces = fc.oneof(
    fc.constantFrom('\u001b', '\u009b', '[', ']', '2J', '\r', '\u202e'),
    fc.string({ unit: 'binary-ascii' }),
  );
  const holds = fc.property(fc.array(pieces), (parts) => !/[^\P{Cc}\t\n]|\u202e/u.test(plainText(parts.join(''))));
  fc.assert(holds, { seed: 1 });
});

test('words, emoji and line ends stay', () => {
  expect(plainText('\u001b[31m成语\u001b[0m\r\n\t👩‍💻')).toBe('成语\n\t👩‍💻');
});
