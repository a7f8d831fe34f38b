import { DateTime } from 'luxon';
import { latest, type Span } from './span.ts';

/** Without a year, each of these gives the latest occurrence that has begun. */
type Year = number | undefined;

function inYear(now: DateTime, year: Year, of: (year: number) => Span | undefined): Span | undefined {
  return year === undefined ? latest(now, 'year', (back) => of(now.year - back)) : of(year);
}

/** `count` months from month `first`. */
export function months(now: DateTime, year: Year, first: number, count = 1): Span | undefined {
  return inYear(now, year, (year) => {
    const start = DateTime.fromObject({ year, month: first }, { zone: now.zone });
    if (!start.isValid) return undefined;
    return { start, end: start.plus({ months: count - 1 }).endOf('month') };
  });
}

/** One day, or the days `first` to `last` of a month. */
export function days(now: DateTime, year: Year, month: number, first: number, last = first): Span | undefined {
  return inYear(now, year, (year) => {
    const day = (day: number): DateTime => DateTime.fromObject({ year, month, day }, { zone: now.zone });
    const start = day(first);
    const end = last > first ? day(last) : start;
    return start.isValid && end.isValid ? { start, end: end.endOf('day') } : undefined;
  });
}

export function quarter(now: DateTime, year: Year, nth: number): Span | undefined {
  return months(now, year, nth * 3 - 2, 3);
}

/** Northern seasons, spring being 0. The winter of a year starts in its December. */
export function season(now: DateTime, year: Year, index: number): Span | undefined {
  return months(now, year, index * 3 + 3, 3);
}
