import { Button, SegmentedControl } from '@mantine/core';
import { CalendarRange } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Hit, RecallResult } from '../../client/index.ts';
import { SessionRow } from '../sessions/session-row.tsx';
import { useAddress } from '../shell/address.ts';
import { Notice } from '../ui/failure.tsx';
import { count, dayRange, isoDay } from '../ui/format.ts';
import { Empty } from '../ui/page.tsx';
import { HitRow, WEAK_SCORE } from './hit-row.tsx';
import { Timeline } from './timeline.tsx';

/** Something is always nearest to a query. Below this score and without any of its words, that is all a hit is. */
const NOISE_SCORE = 0.1;

const isNoise = ({ score, explanation }: Hit): boolean => score < NOISE_SCORE && !explanation?.terms.length;

/** A time in the query only ranks. This says so, and offers it as a filter. */
function Period({ result: { timeRange, nothingInTimeRange } }: { result: RecallResult }): ReactNode {
  const { params, change } = useAddress();
  if (!timeRange) return null;
  const days = { since: isoDay(timeRange.since), until: isoDay(timeRange.until) };
  const isFilter = params.since === days.since && params.until === days.until;
  return (
    <div className="notice" data-tone={nothingInTimeRange ? 'warn' : 'info'} role="status">
      <CalendarRange />
      <span>
        “{timeRange.text}” is {dayRange(timeRange.since, timeRange.until)}.{' '}
        {nothingInTimeRange && 'Nothing on this was found from then. '}
        {isFilter ? 'Only those days are shown.' : 'Passages from other times are shown too, and marked.'}
      </span>
      <Button size="compact-xs" variant="default" onClick={() => change(isFilter ? { since: '', until: '' } : days)}>
        {isFilter ? 'Any time' : 'Only this period'}
      </Button>
    </div>
  );
}

function Passages({ label, hits, result }: { label: string; hits: Hit[]; result: RecallResult }): ReactNode {
  const isByTime = useAddress().params.order === 'time';
  return (
    <ol className="rows" aria-label={label}>
      {(isByTime ? hits.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt)) : hits).map((hit) => {
        const rank = hits.indexOf(hit);
        return (
          <HitRow
            key={rank}
            hit={hit}
            rank={hit.score >= WEAK_SCORE ? rank : undefined}
            period={result.timeRange?.text}
          />
        );
      })}
    </ol>
  );
}

/** Weak matches stand apart, below the others in either order. */
export function Results({ result }: { result: RecallResult }): ReactNode {
  const { params, change } = useAddress();
  const { hits, timeRange, warnings, sessions = [] } = result;
  const good = hits.filter(({ score }) => score >= WEAK_SCORE);
  const weak = hits.filter((hit) => hit.score < WEAK_SCORE && !isNoise(hit));
  const showsWeak = !!params.weak || (good.length === 0 && weak.some(({ explanation }) => explanation?.terms.length));
  return (
    <>
      {warnings?.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      <Period result={result} />
      {sessions.length > 0 && (
        <ul className="rows" aria-label="Sessions of that time">
          {sessions.map((session) => (
            <SessionRow key={session.id} session={session} />
          ))}
        </ul>
      )}
      {good.length + weak.length > 0 && (
        <div className="row small">
          <span className="muted" role="status">
            {good.length > 0 ? count(good.length, 'passage') : 'Nothing matches well'}
          </span>
          <SegmentedControl
            ml="auto"
            size="xs"
            aria-label="Order"
            value={params.order ?? 'score'}
            onChange={(order) => change({ order: order === 'time' ? order : undefined }, { replace: true })}
            data={[
              { value: 'score', label: 'Best first' },
              { value: 'time', label: 'Newest first' },
            ]}
          />
        </div>
      )}
      {good.length + weak.length + sessions.length === 0 && (
        <Empty title="Nothing found">Try other words, or fewer filters.</Empty>
      )}
      {good.length > 0 && <Timeline hits={good} range={timeRange} />}
      {good.length > 0 && <Passages label="Passages" hits={good} result={result} />}
      {weak.length > 0 && showsWeak && <h2>Weak matches</h2>}
      {weak.length > 0 && showsWeak && <Passages label="Weak matches" hits={weak} result={result} />}
      {weak.length > 0 && !showsWeak && (
        <Button variant="default" onClick={() => change({ weak: 'true' }, { replace: true })}>
          Show {count(weak.length, 'weak match', 'weak matches')}
        </Button>
      )}
    </>
  );
}
