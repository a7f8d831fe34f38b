import { safeCut } from '../support/text.ts';
import { SHORT_MONTH } from './calendar.ts';
import { blankCodeBlocks, readFence } from './fences.ts';

export interface Span {
  text: string;
  start: number;
}

export interface Sentence extends Span {
  /** Sentences with the same number are on one line. */
  line: number;
  /** How its line is set in Markdown. */
  setting: 'plain' | 'item' | 'heading' | 'quote';
}

/** Text without any punctuation is cut at this length, which bounds the work on one sentence. */
const MAX_SENTENCE = 1200;
const LINE_MARK = /^\s*(?:(#{1,6}\s)|(>)|([-*+•]\s(?:\[.\]\s)?|\d{1,3}[.)]\s|\d{1,3}、))?\s*/;
const SENTENCE_END = /[.!?…]["'”’)\]*_]{0,3}(?=\s|\p{sc=Han})|[。！？]{1,3}[”’」）]?/gu;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|mrs?|ms|dr|prof|st|approx|incl|cf|[ap]\.m|u\.[sk])|(?:^|\s)\.|\.\.)\.$/i;
const MONTH_BEFORE_DAY = new RegExp(String.raw`\b(?:${SHORT_MONTH})\. \d$`, 'i');
const CLAUSE_END = /(?<!\d),(?=\s)|,(?=\s\D)|[;:](?=\s)|[，；：—]|\s[-–]{1,2}(?=\s)|\s(?=\()|\)(?=\s)/g;
const LOG_START =
  /^(?:\[?\d{4}-\d\d-\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FAIL|PASS)\b|(?:[\w.]*(?:Error|Exception)|error|fatal|warning|hint|panic|remote)(?:\[\w+\])?:|npm (?:ERR|WARN|error)|at \S+ \(|File "|Traceback|[$❯➜⎿⏺] |at async |\d+ files? changed|\S+:\d+:|@@|\+\+\+|---|diff --git)/;
const CODE_START =
  /^(?:\/[/*]|\*\/|[|{}<]|(?:const|let|var) \w+ ?[=:]|(?:def|func|function|fn|class) \w+[(:]|import .*['"]|from \S+ import |[\w.[\]'"]+ ?[:+]?= |"[\w-]+":|\w+: \S+,$)/;

/** Code, logs and tables, which people paste without fences too. */
function isMachineText(text: string): boolean {
  if (/^\S*[/:]\S*$/.test(text) && !/\p{sc=Han}/u.test(text)) return true;
  if (LOG_START.test(text) || CODE_START.test(text) || /(?:[{}]|\);)$/.test(text)) return true;
  const outsideCode = text.replace(/`[^`]*`|https?:\/\/\S+/g, 'x');
  const symbols = outsideCode.match(/[{}[\]=<>|\\_^│─]/g)?.length ?? 0;
  return !/\p{L}/u.test(text) || (symbols > 3 && symbols > outsideCode.length / 10);
}

function trimmed(text: string, start: number): Span {
  return { text: text.trim(), start: start + text.length - text.trimStart().length };
}

function lengthToBreak(text: string): number {
  const breaks = [', ', '，', ' '].map((mark) => text.lastIndexOf(mark) + 1);
  return breaks.find((length) => length > MAX_SENTENCE / 2) ?? safeCut(text, MAX_SENTENCE);
}

function cutAt({ text, start }: Span, ends: RegExp, isEnd: (end: number) => boolean = () => true): Span[] {
  const cuts = Array.from(text.matchAll(ends), (match) => match.index + match[0].length).filter(isEnd);
  const spans: Span[] = [];
  let from = 0;
  for (const cut of [...cuts, text.length]) {
    while (from < cut) {
      const to = cut - from > MAX_SENTENCE ? from + lengthToBreak(text.slice(from, from + MAX_SENTENCE + 1)) : cut;
      spans.push(trimmed(text.slice(from, to), start + from));
      from = to;
    }
  }
  return spans.filter((span) => span.text !== '');
}

/** Cuts one paragraph at its sentence ends. Not with `Intl.Segmenter`, which ends none before a small letter. */
export function splitSentences(paragraph: Span): Span[] {
  const isEnd = (end: number): boolean =>
    !ABBREVIATION.test(paragraph.text.slice(Math.max(0, end - 9), end)) &&
    !MONTH_BEFORE_DAY.test(paragraph.text.slice(Math.max(0, end - 6), end + 2));
  return cutAt(paragraph, SENTENCE_END, isEnd);
}

export function linesOf(text: string): Span[] {
  let next = 0;
  return text.split('\n').map((line) => {
    const start = next;
    next += line.length + 1;
    return { text: line, start };
  });
}

/** The sentences of a text's prose, without list marks, code or logs. */
export function sentencesOf(text: string): Sentence[] {
  return linesOf(blankCodeBlocks(text)).flatMap((whole, line) => {
    if (readFence(whole.text)) return [];
    const [mark = '', heading, quote, item] = LINE_MARK.exec(whole.text) ?? [];
    const setting = heading ? 'heading' : quote ? 'quote' : item ? 'item' : 'plain';
    return splitSentences({ text: whole.text.slice(mark.length), start: whole.start + mark.length })
      .filter((span) => !isMachineText(span.text))
      .map((span): Sentence => ({ line, setting, ...span }));
  });
}

export function clausesOf(sentence: Span): Span[] {
  return cutAt(sentence, CLAUSE_END);
}

/** From the start of one span to the end of another. */
export function spanBetween(text: string, first: Span, last: Span): Span {
  return { text: text.slice(first.start, last.start + last.text.length), start: first.start };
}
