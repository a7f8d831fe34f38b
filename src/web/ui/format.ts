import type { Cost } from '../../context/models/cost.ts';
import { sourceNames } from '../../transcripts/types.ts';

const LOCALE = 'en';
const compact = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumSignificantDigits: 3 });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const timeZone = days.resolvedOptions().timeZone;

export const number = (value: number): string => value.toLocaleString(LOCALE);
export const roughly = (value: number): string => compact.format(value);
export const day = (time: string | number): string => days.format(new Date(time));
export const dayRange = (since: string, until: string): string => days.formatRange(new Date(since), new Date(until));
export const moment = (time: string | number): string => moments.format(new Date(time));
/** As a date input takes it, in the reader's zone. */
export const isoDay = (time: string): string => new Date(time).toLocaleDateString('sv');
export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function money(amount: number, unit: string): string {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: amount < 0.1 ? 4 : 2 };
  const figure = amount.toLocaleString(LOCALE, digits);
  return unit.toUpperCase() === 'USD' ? `$${figure}` : `${figure} ${unit}`;
}

export function costOf({ amounts }: Cost): string | undefined {
  return amounts.map(({ amount, unit }) => money(amount, unit)).join(' + ') || undefined;
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** A worktree's own folder, such as `.worktrees/2`, says nothing without the checkout that it lies in. */
export function projectName(path: string): string {
  const [checkout = path, ...below] = path.split(/[\\/](?:\.[^\\/]+[\\/])?\.?worktrees[\\/]/);
  return [checkout, ...below].map(folderName).join(' › ');
}

export const sourceOptions = Object.entries(sourceNames).map(([value, label]) => ({ value, label }));
