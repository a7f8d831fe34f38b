import { Problem } from '../../support/problem.ts';
import { DATED_NAME, isMemoryNoteName, MARKDOWN_NAME } from '../file-names.ts';
import { readHead } from '../input/head.ts';
import { toIsoTime } from '../input/time.ts';
import type { TranscriptFile } from '../input/transcript-file.ts';
import type { TranscriptEvent } from '../types.ts';
import type { TextReader } from './format.ts';
import { type MarkdownLine, titleOf } from './markdown/markdown-lines.ts';

const MAX_NOTE_BYTES = 16 * 2 ** 20;

/** A script's comments look like headings, and YAML's lists like bullets. */
function isCode(text: string): boolean {
  return /^(?:#!|import [\w{*]|from \S+ import |def \w+\(|class \w+[:(]|FROM \S+$|export \w+[= ]|[a-z_][\w.-]*(?: ?= ?\S|:$))|[{}]$|\);$/.test(
    text,
  );
}

function isEvidentlyMarkdown(lines: MarkdownLine[], named: boolean): boolean {
  const texts = lines.flatMap(({ text, fenced }) => (fenced || text.trim() === '' ? [] : text.trimEnd()));
  if (texts[0] === '---' && /^[\w-]+:/.test(texts[1] ?? '') && texts.includes('---', 2)) return true;
  const headings = texts.filter((text) => /^#{1,6} +\S/.test(text)).length;
  const bullets = texts.filter((text) => /^ {0,3}[-*+] +\S/.test(text)).length;
  if (named) return headings + bullets > 0;
  // A licence or a log has a stray bullet too.
  return (headings > 0 || bullets * 3 >= texts.length) && texts.filter(isCode).length * 10 < texts.length;
}

function isNote(name: string, lines: MarkdownLine[]): boolean {
  if (isMemoryNoteName(name)) return true;
  return (name === '' || MARKDOWN_NAME.test(name)) && isEvidentlyMarkdown(lines, name !== '');
}

async function* readNote(file: TranscriptFile, sample: MarkdownLine[]): AsyncGenerator<TranscriptEvent> {
  const bytes = await readHead(file, MAX_NOTE_BYTES + 1);
  if (bytes.length > MAX_NOTE_BYTES) {
    throw new Problem(
      413,
      `A memory note may be up to ${MAX_NOTE_BYTES / 2 ** 20} MB. Split this one into several files.`,
    );
  }
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n').trim();
  const frontMatter = text.startsWith('---\n') ? text.slice(0, Math.max(text.indexOf('\n---'), 0)) : '';
  const field = (names: string): string | undefined =>
    new RegExp(`^(?:${names}): *["']?([^\n"']+)`, 'im').exec(frontMatter)?.[1]?.trim();
  const title = field('title|name') ?? titleOf(sample);
  const dates = [DATED_NAME.exec(file.name)?.slice(1).join('-'), field('date|created'), title];
  const createdAt = dates.map((date) => toIsoTime(date, file.timeZone)).find(Boolean);
  yield { type: 'note', note: { text, title, createdAt } };
}

export const notes: TextReader = {
  layout: 'text',
  read: (file, { lines }) => (isNote(file.name, lines) ? readNote(file, lines) : undefined),
};
