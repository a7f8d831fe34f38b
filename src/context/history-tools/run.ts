import type { z } from 'zod';
import { Problem } from '../../support/problem.ts';
import { asNumber, isObject } from '../../transcripts/input/json.ts';
import { toolInput } from '../../transcripts/provider-parts.ts';
import type { Original } from '../summary/types.ts';
import { grepHistory } from './grep-history.ts';
import { grepInput, readInput } from './inputs.ts';
import { readHistory } from './read-history.ts';

const NUMBERS = new Set(['offset', 'page']);

/** Models quote numbers, leave ids of digits unquoted, and write null or "" for what they leave out. */
function tidy(input: unknown): unknown {
  const value = toolInput(input === '' ? {} : input);
  if (!isObject(value)) return value;
  const given = Object.entries(value).filter(([, field]) => field !== null && field !== undefined && field !== '');
  return Object.fromEntries(
    given.map(([key, field]) => {
      if (NUMBERS.has(key)) return [key, asNumber(field) ?? field];
      return [key, typeof field === 'number' ? String(field) : field];
    }),
  );
}

function explain({ issues }: z.ZodError, example: string): string {
  const faults = issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
  return `The call was not run. ${faults.join('; ')}. Give a JSON object such as ${example}.`;
}

/**
 * Answers a model's call of `history_read` or `history_grep`. `input` is an object or its JSON.
 * Bad input gets an answer too, which tells the model what to change.
 *
 * @example
 * const content = runHistoryTool(call.function.name, call.function.arguments, context.history());
 */
export function runHistoryTool(name: string, input: unknown, history: Iterable<Original>): string {
  if (name === 'history_read') {
    const { data, error } = readInput.safeParse(tidy(input));
    return error ? explain(error, '{"id":"ID","offset":0}') : readHistory(data, history);
  }
  if (name === 'history_grep') {
    const { data, error } = grepInput.safeParse(tidy(input));
    return error ? explain(error, '{"text":"port"}') : grepHistory(data, history);
  }
  throw new Problem(404, `There is no tool "${name}". The history tools are history_read and history_grep.`);
}
