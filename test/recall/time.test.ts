import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { findTime } from '../../src/recall/time/find-time.ts';

// A Wednesday.
const NOW = '2024-06-12T15:30';
const find = (query, now = NOW, timeZone = 'Europe/Berlin') =>
  findTime(query, { now: +DateTime.fromISO(now, { zone: timeZone }), timeZone });

/** An end of a range: "now", "0", or the first or last millisecond of a day or minute (2024 unless given). */
function edge(text, side) {
  if (text === '0') return 0;
  const time = DateTime.fromISO(text === 'now' ? NOW : text.replace(/^(?=\d\d-)/, '2024-'), { zone: 'Europe/Berlin' });
  return text === 'now' ? +time : +time[side](text.includes('T') ? 'minute' : 'day');
}

const RANGES = `
06-12 = today | TODAY's notes | 我今天做了什么 | 오늘 | on Wednesday
06-11 = Yesterday | on Tuesday | last Tuesday | 昨天 | 昨日の会議 | 어제 | 周二 | 星期二 | 禮拜二 | 火曜日 | 화요일
06-10 = the day before yesterday | 前天 | 一昨日 | 그저께
06-09 = 3 days ago | three days ago | 三天前 | 3日前 | ３日前 | 3일 전 | 上周日
06-05 = last Wednesday
06-04 = Tuesday last week | 上周二 | 上个星期二 | 先週の火曜日 | 지난주 화요일
06-11T18:00 06-12T05:59 = last night | 昨晚 | 昨天晚上
06-12T00:00 06-12T11:59 = this morning | 今天上午
06-11T12:00 06-11T17:59 = yesterday afternoon | the afternoon of June 11
06-10 06-16 = this week | 这周 | 這週 | the week of June 11
06-03 06-09 = last week | 上周 | 上週 | 先週 | 지난주 | 上周一起吃饭
05-27 06-02 = two weeks ago | 上上周 | 两周前 | the week before last
06-08 06-09 = last weekend | this weekend | over the weekend | 上周末
05-01 05-31 = last month | in May | last May | 上个月 | 上個月 | 先月 | 지난달 | in 2024-05
03-01 04-30 = in March and April | 3到4月
03-01 05-31 = a couple of months ago | from March to May | 3月到5月 | this spring
06-07 now = past 5 days | in the last five days | 过去五天 | 最近5天
05-13 now = recently | 最近
05-29 now = the other day | 前几天
03-01 03-31 = in March | IN MARCH | recently in March | 今年3月 | 三月份 | 3월
2023-09-01 2023-09-30 = in September | Sept. 2023 | September last year | 2023年9月 | 二〇二三年九月 | 去年九月
03-05 = March 5th | the 5th of March | 2024-03-05 | 2024/3/5 | 3月5日 | 三月五号 | 3월 5일
2023-03-05 = 5 March, 2023 | March 5, 2023 | march 5,2023 | 5-Mar-2023 | Sunday, March 5, 2023
03-25 = 25/03/2024 | 3/25/2024
02-29 = February 29
05-02 = on 2 May
03-05 03-09 = March 5-9 | between March 5 and March 9, 2024 | 3月5日到9日
05-01 05-07 = the first week of May
05-25 05-31 = the last week of May
05-11 05-20 = mid-May | 5月中旬
2023-06-21 2023-06-30 = the end of June 2023 | late June 2023
2023-09-21 2023-09-30 = 9月下旬
06-01 06-10 = early June | 月初
05-21 05-31 = 月底 | 上个月底
2023-04-26 2023-05-02 = the week before 3 May 2023
2023-04-28 = the Friday before 3 May 2023
2023-05-04 = the day after 3 May 2023
2022-01-01 2022-12-31 = in 2022 | 2022年 | two years ago | 前年
2023-01-01 2023-12-31 = last year | 去年 | 작년
2023-06-01 2023-08-31 = last summer | summer of 2023 | 去年夏天
2023-12-01 02-29 = last winter | from December to February
01-01 06-30 = 上半年 | the first half of 2024
2023-07-01 2023-09-30 = 第三季度 | Q3 2023 | in Q3
2022-03-01 2022-05-31 = between March and May 2022 | 2022年3月至5月
03-01 now = since March | 3月以来
04-01 now = after March 2024 | 3月之后
0 04-30 = before May? | as of April 2024 | 5月之前 | 截至4月
06-03 06-11 = the plan last week and the fix yesterday
`
  .trim()
  .split('\n')
  .flatMap((line) => {
    const [range, queries] = line.split(' = ');
    const [since, until = since] = range.split(' ');
    return queries.split(' | ').map((query) => [query, since, until]);
  });

const NO_TIMES = `may I ask | march the troops | what did May say | a gift from April | in June's garden
he sat in the sun | wait a second | what now | step 2 may fail | this may help | before May left | in Spring Boot
2026.4.10 | DEC-0054 | v1.2.3 | in 2024-report.md | logs/2024-03-05/app.log | run \`git log --since yesterday\`
port 2022 | error 2013 | in 2000 ms | Date.today() | docs/2023年9月/a.md | 01/02/2024 | 2023-02-30
for two weeks | 3个月 | 一天 | 十分 | 一点 | 三年级 | 最近的车站 | on Mondays | every Friday | 每周六 | 每年3月
tomorrow | next week | next Friday | 下周二 | 明年3月 | March 2031 | the last time | last name
the last week of the trip | most recently`.split(/ \| |\n/);

describe('findTime', () => {
  test.each(RANGES)('reads %s', (query, since, until) => {
    expect(find(query)).toMatchObject({ since: edge(since, 'startOf'), until: edge(until, 'endOf') });
  });

  test.each(NO_TIMES)('finds no time in %s', (query) => {
    expect(find(query)).toBeUndefined();
  });

  test.each([
    ['What did we decide on Tuesday?', 'Tuesday', 'What did we decide?'],
    ['In the first week of May, who called?', 'first week of May', 'who called?'],
    ['bugs since March 5 in .env', 'since March 5', 'bugs in .env'],
    ['我在3月5日的会议', '3月5日', '我 会议'],
    ['yesterday', 'yesterday', ''],
  ])('splits %s', (query, text, rest) => {
    expect(find(query)).toMatchObject({ text, rest });
  });

  test.each([
    ['Asia/Shanghai', '2024-06-12T17:00Z', '2024-06-11T16:00Z', 24],
    ['America/Los_Angeles', '2024-06-12T03:00Z', '2024-06-10T07:00Z', 24],
    ['America/New_York', '2024-03-11T12:00Z', '2024-03-10T05:00Z', 23],
    ['America/New_York', '2024-11-04T12:00Z', '2024-11-03T04:00Z', 25],
    // This day had no midnight.
    ['America/Santiago', '2024-09-09T12:00Z', '2024-09-08T04:00Z', 23],
  ])('reads yesterday in %s at %s', (zone, now, start, hours) => {
    const since = Date.parse(start);
    expect(find('yesterday', now, zone)).toMatchObject({ since, until: since + hours * 3_600_000 - 1 });
  });

  test('takes no time from a pasted log', () => {
    expect(find('2024-03-05 started\n'.repeat(33))).toBeUndefined();
  });

  test('gives an ordered range that has begun, for any mix of words', () => {
    const words = RANGES.flatMap(([query]) => [query, ...query.split(' ')]).concat(NO_TIMES, '999', '0', '十十');
    const query = fc.array(
      fc.oneof(fc.constantFrom(...words, ' ', ' to '), fc.string({ unit: 'binary', maxLength: 2 })),
    );
    const zone = fc.constantFrom('UTC', 'America/Santiago', 'Australia/Lord_Howe', 'Asia/Kathmandu');
    fc.assert(
      fc.property(
        query,
        fc.constantFrom('', ' '),
        fc.integer({ min: 1e12, max: 2e12 }),
        zone,
        (parts, glue, now, timeZone) => {
          const time = findTime(parts.join(glue), { now, timeZone });
          fc.pre(time !== undefined);
          expect(time.since).toBeLessThanOrEqual(Math.min(time.until, now));
        },
      ),
      { seed: 7, numRuns: 500 },
    );
  });
});
