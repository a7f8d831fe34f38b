import type { DateTime } from 'luxon';
import { countOf, DAYS_BACK, NUMBER, UNITS } from './cjk-words.ts';
import { anyOf, type Groups, gluedRule, lexicon, type Rule } from './rule.ts';
import { ago, lastWeekday, partOfDay, past, recently, type Span, type Unit, weekday, whole } from './span.ts';

const WEEKS_BACK = lexicon(
  ['下 下下 来 來 다음', -1],
  ['这 這 本 今 이번', 0],
  ['上 先 지난', 1],
  ['上上 先々 지지난', 2],
);
const WEEK = '(?:[周週]|星期|礼拜|禮拜)';
/** 上, 本 and 下 also end other words: 晚上, 版本, 一下. 先 and 来 go only with the Japanese 週. */
const WHICH_WEEK = `(?<![晚早马馬网網加](?=上)|[版日成基](?=本)|一(?=下))(?![先来今]周)(?<which>${anyOf(WEEKS_BACK)}) ?一?[个個]?(?:${WEEK}|주)(?![期边邊围圍年报報])`;
/** The 一 of 一起 or 一共 and the 天 of 天气 name no weekday. */
const DAY = '(?<day>一(?![起共直般些定次下])|[二三四五六](?![次个個])|日(?![程志记記报報常])|天(?![气氣天]))';
const NAMED_DAY = '(?<named>[月火水木金土日](?=曜)|[월화수목금토일](?=요))(?:曜日?|요일)';
const AMOUNT = `(?<count>${NUMBER}|[几幾数數몇]) ?(?:[个個](?!月))?(?<unit>${anyOf(UNITS)})`;

function dayNumber({ day = '', named }: Groups): number {
  if (named) return ('月火水木金土日월화수목금토일'.indexOf(named) % 7) + 1;
  return '一二三四五六'.indexOf(day) + 1 || 7;
}

const unitOf = ({ unit = '' }: Groups): Unit => UNITS[unit] ?? 'day';

function readWeek(groups: Groups, now: DateTime): Span {
  const back = WEEKS_BACK[groups.which ?? ''] ?? 0;
  if (groups.day || groups.named) return weekday(now, dayNumber(groups), back);
  return whole(now, groups.weekend ? 'weekend' : 'week', back);
}

/** Days and weeks counted back from now, in Chinese, Japanese and Korean. */
export const CJK_RELATIVE: Rule[] = [
  gluedRule(`(?<![以之目提](?=前)|如(?=今))(?<day>${anyOf(DAYS_BACK)})`, ({ day = '' }, now) =>
    whole(now, 'day', DAYS_BACK[day]),
  ),
  gluedRule('昨[晚夜晩]|어젯밤', (_, now) => partOfDay(whole(now, 'day', 1), 'night')),
  gluedRule('今[晚夜晩]', (_, now) => partOfDay(whole(now, 'day', now.hour < 6 ? 1 : 0), 'night')),
  gluedRule('今[早朝晨]', (_, now) => partOfDay(whole(now, 'day'), 'morning')),
  gluedRule(`${WHICH_WEEK}(?:(?<weekend>${WEEK}?末|말)|(?:的?${WEEK})?${DAY}|[の\\s]?${NAMED_DAY})?`, readWeek),
  gluedRule(`(?<![一两兩三几幾\\d])${WEEK}${DAY}|${NAMED_DAY}`, (groups, now) => lastWeekday(now, dayNumber(groups))),
  gluedRule(`(?<!第)${AMOUNT} ?(?:[之以]?前|전(?![체화]))`, (groups, now) =>
    ago(now, unitOf(groups), ...countOf(groups)),
  ),
  gluedRule('(?<![上下])半(?<unit>年|[个個]月)[之以]?前', ({ unit }, now) =>
    unit === '年' ? ago(now, 'month', 5, 7) : ago(now, 'day', 12, 18),
  ),
  gluedRule(`(?:[过過]去|最近|(?<![将將接])近|ここ|지난|최근)[的の]? ?${AMOUNT}[内內来來間]?`, (groups, now) =>
    past(now, unitOf(groups), countOf(groups)[1]),
  ),
  gluedRule('(?:[过過]去|最?近)半年', (_, now) => past(now, 'month', 6)),
  gluedRule('(?<![提之以])[前这這][几幾两兩]天|先日|며칠 ?전', (_, now) => past(now, 'day', 14)),
  gluedRule('最近(?!的|一次)|近期|前不久|최근|요즘', (_, now) => recently(now)),
];
