import type { CommonFlags } from '../flags.ts';
import { plainLine } from './plain-text.ts';

export function quote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${plainLine(word).replaceAll("'", "'\\''")}'`;
}

/** A command to paste into a shell. It reaches the same memory as the one that prints it. */
export function commandLine(
  name: string,
  flags: CommonFlags,
  options: Record<string, string | undefined> = {},
  argument?: string,
): string {
  const { space, data, url, config } = flags;
  const words = Object.entries({ ...options, space, data, url, config }).flatMap(([flag, value]) =>
    value === undefined ? [] : [`--${flag}`, quote(value)],
  );
  if (argument?.startsWith('-')) words.push('--', quote(argument));
  else if (argument) words.unshift(quote(argument));
  return ['threadkeep', name, ...words].join(' ');
}
