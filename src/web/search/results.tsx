import { SegmentedControl } from '@mantine/core';
import { CalendarRange } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RecallResult } from '../../client/index.ts';
import { useSessionNames } from '../sessions/use-session-names.ts';
import { useAddress } from '../shell/address.ts';
import { Notice } from '../ui/failure.tsx';
import { count, dayRange } from '../ui/format.ts';
import { Empty } from '../ui/page.tsx';
import { HitRow } from './hit-row.tsx';
import { Timeline } from './timeline.tsx';

export function Results({ result: { hits, timeRange, warnings } }: { result: RecallResult }): ReactNode {
  const { params, change } = useAddress();
  const nameOf = useSessionNames(hits.flatMap(({ sessionId: id, title }) => (id ? { id, title } : [])));
  const ranked = hits.map((hit, rank) => ({ hit, rank }));
  if (params.order === 'time') ranked.sort((a, b) => b.hit.createdAt.localeCompare(a.hit.createdAt));
  return (
    <>
      {warnings?.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      <div className="row small">
        <span className="muted" role="status">
          {count(hits.length, 'passage')}
        </span>
        {timeRange && (
          <span className="tag" data-tone="info">
            <CalendarRange /> “{timeRange.text}” is {dayRange(timeRange.since, timeRange.until)}
          </span>
        )}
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
      {hits.length === 0 ? (
        <Empty title="Nothing found">Try other words, or fewer filters.</Empty>
      ) : (
        <>
          <Timeline hits={hits} range={timeRange} />
          <ol className="rows" aria-label="Passages">
            {ranked.map(({ hit, rank }) => (
              <HitRow key={rank} hit={hit} rank={rank} title={nameOf({ id: hit.sessionId ?? '', title: hit.title })} />
            ))}
          </ol>
        </>
      )}
    </>
  );
}
