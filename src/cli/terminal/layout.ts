import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { shorten } from '../../support/text.ts';
import { paint } from './output.ts';
import { plainLine, plainText } from './plain-text.ts';

/** Output that goes to a file or a pipe is never wrapped or cut. */
function width(): number {
  return process.stdout.isTTY ? Math.max(process.stdout.columns || 80, 30) : Number.POSITIVE_INFINITY;
}

/** Stored text as an indented paragraph. */
export function block(text: string, indent = '  '): string {
  const room = width() - indent.length;
  const wrapLine = (line: string): string[] => {
    if (room === Number.POSITIVE_INFINITY) return [line];
    const spaced = line.replaceAll('\t', '  ');
    const body = spaced.trimStart();
    const margin = ' '.repeat(Math.min(spaced.length - body.length, room >> 1));
    return wrapAnsi(body, room - margin.length, { hard: true })
      .split('\n')
      .map((row) => margin + row);
  };
  return plainText(text)
    .trimEnd()
    .split('\n')
    .flatMap(wrapLine)
    .map((line) => line && indent + line)
    .join('\n');
}

/** One line of at most `room` columns. */
export function cutToWidth(text: string, room = width()): string {
  const line = plainLine(text);
  let fitted = shorten(line, room);
  for (let length = fitted.length - 1; stringWidth(fitted) > room; length--) fitted = shorten(line, length);
  return fitted;
}

export function joinDetails(details: (string | null | undefined | false)[]): string {
  return details.flatMap((detail) => (detail ? plainLine(detail) : [])).join(' · ');
}

/** Aligned columns. The last one is cut to the terminal's width. */
export function table(head: string[], rows: string[][]): string {
  const cells = [head, ...rows].map((row) => row.map(plainLine));
  const widths = head
    .slice(0, -1)
    .map((_, column) => cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0));
  const lines = cells.map((row) => {
    const start = widths
      .map((size, column) => `${row[column]}${' '.repeat(size + 2 - stringWidth(row[column] ?? ''))}`)
      .join('');
    return (start + cutToWidth(row.at(-1) ?? '', Math.max(width() - stringWidth(start), 12))).trimEnd();
  });
  return lines.map((line, index) => (index === 0 ? paint('dim', line) : line)).join('\n');
}
