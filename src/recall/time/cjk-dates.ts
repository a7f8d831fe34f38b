import { days, months, quarter, season } from './calendar.ts';
import { NUMBER, numberOf, PART, PARTS, YEAR, yearOf } from './cjk-words.ts';
import { gluedRule, type Rule } from './rule.ts';
import { latest, type Span, third, whole } from './span.ts';

const IN_YEAR = `(?:${YEAR} ?[的の]?)?`;
const MONTH = `(?<month>${NUMBER}) ?[月월]份?`;
const DAY_MARK = '[日号號일]';
const DAYS = `(?<day>${NUMBER}) ?(?:${DAY_MARK}?[到至~～–-](?<last>${NUMBER}) ?)?${DAY_MARK}`;
/** 上个月, 这个月, 下个月, 先月, 지난달; but not 加上月租 or 日本月 */
const RELATIVE_MONTH =
  '(?<which>上{1,2}(?=[个個])|(?<![加以晚早网網线線马馬])上{1,2}|[这這下今来來]|(?<![日成版基])本|先々?|지난|이번) ?[个個]?[月달]';

function monthsBack(which = ''): number {
  if (/[下来來]/.test(which)) return -1;
  if (which === '지난') return 1;
  return /[上先]/.test(which) ? which.length : 0;
}

function narrowed(span: Span | undefined, part = ''): Span | undefined {
  const which = PARTS[part];
  return span && which ? third(span, which) : span;
}

/** Years, months and their days in Chinese, Japanese and Korean. */
export const CJK_DATES: Rule[] = [
  gluedRule(`${IN_YEAR}${MONTH} ?${DAYS}`, (groups, now) =>
    days(now, yearOf(groups, now), numberOf(groups.month), numberOf(groups.day), numberOf(groups.last ?? groups.day)),
  ),
  gluedRule(`${IN_YEAR}(?<![农農]历|[农農]曆)${MONTH}(?![天饼餅])(?: ?${PART})?`, (groups, now) =>
    narrowed(months(now, yearOf(groups, now), numberOf(groups.month)), groups.part),
  ),
  gluedRule(`${IN_YEAR}(?<first>${NUMBER})[到至~～–-]${MONTH}`, (groups, now) => {
    const first = numberOf(groups.first);
    return months(now, yearOf(groups, now), first, ((numberOf(groups.month) - first + 12) % 12) + 1);
  }),
  gluedRule(`(?<![以之目提当當](?=前)|过(?=去)|過(?=去))${YEAR}(?!代)(?:年?${PART})?`, (groups, now) =>
    narrowed(months(now, yearOf(groups, now), 1, 12), groups.part),
  ),
  gluedRule(`${IN_YEAR}(?<half>[上下])半年`, (groups, now) =>
    months(now, yearOf(groups, now), groups.half === '上' ? 1 : 7, 6),
  ),
  gluedRule(`${IN_YEAR}(?<![上这這下每])第?(?<nth>[1-4一二三四])(?:季度|四半期|분기)`, (groups, now) =>
    quarter(now, yearOf(groups, now), numberOf(groups.nth)),
  ),
  gluedRule(`${YEAR}[的の]?(?<name>[春夏秋冬])(?![节節])[天季]?`, (groups, now) =>
    season(now, yearOf(groups, now), '春夏秋冬'.indexOf(groups.name ?? '')),
  ),
  gluedRule('(?<which>[上这這本])一?[个個]?季度', ({ which }, now) => whole(now, 'quarter', monthsBack(which))),
  gluedRule(`${RELATIVE_MONTH}(?:${DAYS}|月?${PART})?`, ({ which, day, last, part }, now) => {
    const month = whole(now, 'month', monthsBack(which));
    if (!day) return narrowed(month, part);
    return days(now, month.start.year, month.start.month, numberOf(day), numberOf(last ?? day));
  }),
  gluedRule('(?<![个個])(?<unit>[年月])(?<part>[初底末])', ({ unit, part }, now) => {
    const cycle = unit === '年' ? 'year' : 'month';
    return latest(now, cycle, (back) => narrowed(whole(now, cycle, back), part));
  }),
];
