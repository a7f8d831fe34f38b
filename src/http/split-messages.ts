import { limits } from '../support/limits.ts';
import type { Steps } from '../support/time-slices.ts';
import { JsonShape } from './check-json-shape.ts';

export interface SplitBody {
  /** The body with only the first batch of its messages. */
  start: string;
  /** Runs of messages, without brackets. Empty when `start` is the whole body. */
  batches: Buffer[];
}

const QUOTE = '"'.charCodeAt(0);
const BACKSLASH = '\\'.charCodeAt(0);
const STEP_BYTES = 65_536;

function endOfString(json: Buffer, start: number): number {
  for (let quote = json.indexOf(QUOTE, start + 1); quote >= 0; quote = json.indexOf(QUOTE, quote + 1)) {
    let backslashes = 0;
    while (json[quote - backslashes - 1] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return json.length;
}

/** A name may be written with escapes. */
function namesMessages(name: Buffer): boolean {
  const unescaped = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return name.length < 64 && name.toString().replace(/\\u([\da-f]{4})/gi, unescaped) === 'messages';
}

/**
 * Checks a body's shape, and cuts its `messages` into batches that can be parsed one at a time. The bytes stay outside the
 * JavaScript heap. The body is valid JSON exactly if `start` is, and each batch is a list's items.
 */
export function* splitMessages(json: Buffer): Steps<SplitBody> {
  const shape = new JsonShape();
  let name = { start: 0, end: 0 };
  /** Where the list opens, the commas between its batches, and where it closes. */
  let cuts: number[] = [];
  let isInList = false;
  let messages = 0;
  for (let at = 0, pauseAt = STEP_BYTES; at < json.length; at++) {
    if (at > pauseAt) {
      yield;
      pauseAt = at + STEP_BYTES;
    }
    const char = String.fromCharCode(json[at] as number);
    if (char === '"') {
      name = { start: at + 1, end: endOfString(json, at) };
      at = name.end;
      continue;
    }
    shape.read(char);
    if (char === '[' && shape.depth === 2 && namesMessages(json.subarray(name.start, name.end))) {
      [cuts, isInList, messages] = [[at], true, 0];
    } else if (isInList && shape.depth < 2) {
      cuts.push(at);
      isInList = false;
    } else if (isInList && char === ',' && shape.depth === 2) {
      if (++messages < limits.batchMessages && at - Number(cuts.at(-1)) < limits.batchBytes) continue;
      cuts.push(at);
      messages = 0;
    }
  }
  if (isInList) cuts.push(json.length);
  const decoder = new TextDecoder();
  if (cuts.length < 3) return { start: decoder.decode(json), batches: [] };
  return {
    start: decoder.decode(json.subarray(0, cuts[1])) + json.toString('utf8', cuts.at(-1)),
    batches: cuts.slice(1).map((end, index) => json.subarray(Number(cuts[index]) + 1, end)),
  };
}
