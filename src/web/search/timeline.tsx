import type { ReactNode } from 'react';
import { ReferenceArea, Scatter, ScatterChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { Hit, RecallResult } from '../../client/index.ts';
import { shorten } from '../../support/text.ts';
import { day, moment } from '../ui/format.ts';

const HOUR = 3_600_000;

function showHit(rank: number): void {
  const row = document.getElementById(`hit-${rank}`);
  row?.scrollIntoView({ block: 'center' });
  row?.querySelector('a')?.focus();
}

/** When each passage was said. A better match lies higher, and the range that the query named is shaded. */
export function Timeline({ hits, range }: { hits: Hit[]; range: RecallResult['timeRange'] }): ReactNode {
  const dots = hits.map(({ createdAt, score, text }) => ({ time: Date.parse(createdAt), score, text }));
  const times = dots.map(({ time }) => time);
  const margin = Math.max(HOUR, (Math.max(...times) - Math.min(...times)) / 25);
  const [first, last] = [Math.min(...times) - margin, Math.max(...times) + margin];
  const ticks = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => first + (last - first) * share);
  return (
    <figure className="timeline" aria-label="Timeline of the passages">
      <ScatterChart responsive width="100%" height={92} margin={{ top: 8 }} accessibilityLayer={false}>
        <XAxis
          dataKey="time"
          type="number"
          domain={[first, last]}
          ticks={ticks}
          tickFormatter={last - first > 120 * HOUR ? day : moment}
          height={24}
        />
        <YAxis dataKey="score" domain={[-0.1, 1]} hide />
        {range && (
          <ReferenceArea
            x1={Math.max(first, Date.parse(range.since))}
            x2={Math.min(last, Date.parse(range.until))}
            fill="var(--accent)"
            fillOpacity={0.1}
          />
        )}
        <Tooltip
          cursor={false}
          isAnimationActive={false}
          content={({ payload: [entry] = [] }) =>
            entry && (
              <div className="chart-tip">
                <b>{moment(entry.payload.time)}</b> {shorten(entry.payload.text, 120)}
              </div>
            )
          }
        />
        <Scatter
          data={dots}
          fill="var(--accent)"
          fillOpacity={0.6}
          cursor="pointer"
          isAnimationActive={false}
          onClick={(_, rank) => showHit(rank)}
        />
      </ScatterChart>
    </figure>
  );
}
