import { clearLine, cursorTo } from 'node:readline';
import { styleText } from 'node:util';
import { plainText } from './plain-text.ts';

type Style = Parameters<typeof styleText>[0];

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && !process.env.NO_COLOR && stream.hasColors()
    ? styleText(style, text, { validateStream: false })
    : text;
}

/** Takes away a progress bar, which draws itself again on the next line. */
function writeLine(stream: NodeJS.WriteStream, text: string): void {
  if (stream.isTTY) {
    cursorTo(stream, 0);
    clearLine(stream, 1);
  }
  if (stream.writable) stream.write(`${text}\n`);
}

/** A result, on standard output. The caller has made stored text plain. */
export function print(text = ''): void {
  writeLine(process.stdout, text);
}

export function printJson(value: unknown): void {
  // JSON.stringify leaves DEL and the C1 controls as they are.
  print(
    JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
  );
}

/** A remark, on standard error. */
export function tell(text: string): void {
  writeLine(process.stderr, plainText(text));
}

function report(label: string, style: Style, text: string): void {
  writeLine(process.stderr, `${paint(style, label, process.stderr)} ${plainText(text).replaceAll('\n', ' ')}`);
}

export function warn(text: string): void {
  report('warning:', 'yellow', text);
}

/** Reports an error. The command goes on, and ends with exit code 1. */
export function fail(text: string): void {
  report('error:', 'red', text);
  process.exitCode = 1;
}
