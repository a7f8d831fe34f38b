import type { DateTime } from 'luxon';

export type Unit = 'minute' | 'hour' | 'day' | 'week' | 'weekend' | 'month' | 'quarter' | 'year';
export type Part = 'early' | 'mid' | 'late';

/** A stretch of time, both ends inclusive. */
export interface Span {
  start: DateTime;
  end: DateTime;
  /** Set when the words fit every week, month or year ("Tuesday", "March"). */
  repeats?: 'week' | 'month' | 'year';
  /** Set for "recently", which yields to any definite time in the same query. */
  vague?: boolean;
}

/** The calendar unit that lies `back` units before the one holding `time`. */
export function whole(time: DateTime, unit: Unit, back = 0): Span {
  if (unit === 'weekend') {
    const week = whole(time, 'week', back);
    return { start: week.start.plus({ days: 5 }), end: week.end };
  }
  const moved = time.minus({ [unit]: back });
  return { start: moved.startOf(unit), end: moved.endOf(unit) };
}

/** The latest occurrence that has begun. `occurrence` counts back from the current cycle. */
export function latest(
  now: DateTime,
  repeats: Span['repeats'],
  occurrence: (back: number) => Span | undefined,
): Span | undefined {
  // 29 February can be eight years away.
  for (let back = 0; back <= 8; back++) {
    const span = occurrence(back);
    if (span && span.start <= now) return { ...span, repeats };
  }
  return undefined;
}

/** A day of the week (Monday is 1) in the week `back` weeks ago. */
export function weekday(now: DateTime, day: number, back: number): Span {
  return whole(now, 'day', now.weekday - day + 7 * back);
}

export function lastWeekday(now: DateTime, day: number): Span | undefined {
  return latest(now, 'week', (back) => weekday(now, day, back));
}

/** "3 weeks ago". A loose count ("a few") gives `most` as well. */
export function ago(now: DateTime, unit: Unit, least: number, most = least): Span {
  // Nobody counts minutes or hours exactly.
  const slack = unit === 'hour' ? 1 : unit === 'minute' ? 10 : 0;
  return {
    start: whole(now, unit, most + slack).start,
    end: whole(now, unit, Math.max(0, least - slack)).end,
  };
}

/** "The past 5 days": up to now, from the start of the first day. */
export function past(now: DateTime, unit: Unit, count: number): Span {
  const start = now.minus({ [unit === 'weekend' ? 'week' : unit]: count });
  return { start: unit === 'hour' || unit === 'minute' ? start : start.startOf('day'), end: now };
}

export function recently(now: DateTime): Span {
  return { ...past(now, 'day', 30), vague: true };
}

const HOURS = {
  morning: [0, 12],
  noon: [11, 14],
  afternoon: [12, 18],
  evening: [17, 24],
  night: [18, 30],
} as const;
export type DayPart = keyof typeof HOURS;

/** A night runs into the next morning. */
export function partOfDay(day: Span, part: DayPart): Span {
  const at = (hour: number): DateTime => day.start.plus({ days: Math.floor(hour / 24) }).set({ hour: hour % 24 });
  return { ...day, start: at(HOURS[part][0]), end: at(HOURS[part][1]).minus(1) };
}

/** A third of a span: in whole months for a year, in tens of days for a month. */
export function third(span: Span, part: Part): Span {
  const days = Math.round((+span.end - +span.start) / 86_400_000);
  if (days < 3) return span;
  const unit = days > 80 ? 'months' : 'days';
  const size = days > 80 ? Math.round(days / 91) : days >= 28 && days <= 31 ? 10 : Math.floor(days / 3);
  const index = ['early', 'mid', 'late'].indexOf(part);
  const cut = (thirds: number): DateTime => span.start.plus({ [unit]: size * thirds }).startOf('day');
  return { ...span, start: cut(index), end: part === 'late' ? span.end : cut(index + 1).minus(1) };
}

/** The nth seven days, or the nth weekend, of a span. 0 means the last. */
export function nthWeek(span: Span, nth: number, unit: 'week' | 'weekend'): Span {
  const first = nth ? span.start.plus({ weeks: nth - 1 }) : span.end.minus({ days: 6 });
  const week = { start: first.startOf('day'), end: first.plus({ days: 6 }).endOf('day') };
  return { ...span, ...(unit === 'week' ? week : weekendFrom(first)) };
}

/** The weekend of the first Saturday from `day` on. */
function weekendFrom(day: DateTime): Span {
  return whole(day, 'weekend', day.weekday === 7 ? -1 : 0);
}
