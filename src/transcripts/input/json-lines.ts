import { isObject, isTooDeep, type JsonObject, TOO_DEEP } from './json.ts';
import { type Line, readLines } from './lines.ts';
import { endOfString, parseJson, TooManyValues } from './parse-json.ts';
import type { TranscriptFile } from './transcript-file.ts';

export type JsonLine = { number: number; value: unknown; warning?: undefined } | { number: number; warning: string };
export type JsonRecord =
  { number: number; record: JsonObject; warning?: undefined } | { number: number; warning: string };

/** Where the object or array that opens at `start` closes, or -1. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return index + 1;
  }
  return -1;
}

function parse(text: string, number: number): JsonLine {
  const value = parseJson(text);
  return isTooDeep(value) ? { number, warning: `line ${number} ${TOO_DEEP} and was skipped` } : { number, value };
}

/** Two writers appending at once leave several objects glued on one line. */
function* parseGlued(text: string, number: number): Generator<JsonLine> {
  for (let start = 0; start < text.length; ) {
    const end = endOfValue(text, start);
    try {
      yield parse(text.slice(start, end === -1 ? undefined : end), number);
    } catch {
      yield { number, warning: `line ${number} is not valid JSON and was skipped` };
      return;
    }
    if (end === -1) return;
    start = end;
  }
}

export function parseJsonLine(line: Line): Iterable<JsonLine> {
  const { number } = line;
  if (line.damage !== undefined) return [{ number, warning: `line ${number} ${line.damage} and was skipped` }];
  const text = line.text.trim();
  if (text === '') return [];
  try {
    return [parse(text, number)];
  } catch (error) {
    if (error instanceof TooManyValues) return [{ number, warning: `line ${number} ${error.message} and was skipped` }];
    return parseGlued(text, number);
  }
}

export async function* readJsonLines(file: TranscriptFile): AsyncGenerator<JsonLine> {
  for await (const line of readLines(file)) for (const parsed of parseJsonLine(line)) yield parsed;
}

/** JSONL whose lines are all objects. */
export async function* readJsonRecords(file: TranscriptFile): AsyncGenerator<JsonRecord> {
  for await (const line of readJsonLines(file)) {
    const { number } = line;
    if (line.warning !== undefined) yield line;
    else if (isObject(line.value)) yield { number, record: line.value };
    else yield { number, warning: `line ${number} is not a JSON object and was skipped` };
  }
}
