import { structuredPatch } from 'diff';
import { shorten } from '../../../support/text.ts';
import { paint, print } from '../../terminal/output.ts';
import { plainLine, plainText } from '../../terminal/plain-text.ts';
import type { Change } from './config-file.ts';

const CONTEXT_LENGTH = 120;

/** With little context: these files hold other servers' keys. */
export function showChange({ path, before, after }: Change): void {
  print(paint('bold', `--- ${before ? plainLine(path) : '/dev/null'}\n+++ ${plainLine(path)}`));
  for (const hunk of structuredPatch(path, path, before, after, '', '', { context: 1 }).hunks) {
    print(paint('cyan', `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`));
    for (const line of hunk.lines.map((text) => plainText(text.replace(/\r$/, '')))) {
      if (line.startsWith('+')) print(paint('green', line));
      else print(line.startsWith('-') ? paint('red', line) : shorten(line, CONTEXT_LENGTH));
    }
  }
  print();
}
