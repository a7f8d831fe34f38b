import { DateTime } from 'luxon';

/** Epoch numbers below this are seconds: as milliseconds they would lie before 1974. */
const SMALLEST_EPOCH_MILLISECONDS = 1e11;

function parse(value: unknown, timeZone: string): DateTime | undefined {
  const epoch = typeof value === 'string' && /^\d{9,}(\.\d+)?$/.test(value.trim()) ? Number(value) : value;
  if (typeof epoch === 'number') {
    if (epoch <= 0) return undefined;
    return DateTime.fromMillis(Math.round(epoch < SMALLEST_EPOCH_MILLISECONDS ? epoch * 1000 : epoch));
  }
  if (typeof value !== 'string' || !/^\s*\d{4}-\d\d-\d\d/.test(value)) return undefined;
  return DateTime.fromISO(value.trim().toUpperCase().replace(' ', 'T').replace(' ', ''), { zone: timeZone });
}

/** An ISO 8601 time, or epoch seconds or milliseconds, as UTC ISO 8601. Anything else is undefined. */
export function toIsoTime(value: unknown, timeZone = 'UTC'): string | undefined {
  const time = parse(value, timeZone)?.toUTC();
  return time?.isValid && time.year <= 9999 ? (time.toISO() ?? undefined) : undefined;
}
