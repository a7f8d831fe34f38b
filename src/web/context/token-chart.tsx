import type { ReactNode } from 'react';
import { Area, AreaChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { number, roughly } from '../ui/format.ts';
import type { ContextSize } from './use-context-size.ts';

interface TokenChartProps {
  size: ContextSize;
  caption: string;
  onJump: (messageId?: string) => void;
}

export function TokenChart({ size: { history, window }, caption, onJump }: TokenChartProps): ReactNode {
  const { points, compactions } = history;
  const peak = Math.max(...points.map(({ tokens }) => tokens));
  // A window far above the line would flatten it.
  const top = window && window < peak * 4 ? Math.max(window, peak) : peak;
  return (
    <figure aria-label="Tokens over the session">
      <AreaChart
        responsive
        width="100%"
        height={128}
        data={points}
        margin={{ top: 8, right: 8 }}
        onClick={({ activeIndex }) => activeIndex != null && onJump(points[Number(activeIndex)]?.messageId)}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="at" type="number" domain={[0, 'dataMax']} allowDecimals={false} height={20} />
        <YAxis
          domain={[0, top]}
          ticks={[0, Math.round(top / 2), top]}
          tickFormatter={roughly}
          width={42}
          axisLine={false}
        />
        <Tooltip
          isAnimationActive={false}
          content={({ payload: [entry] = [] }) =>
            entry && (
              <div className="chart-tip">
                <b>{number(entry.payload.tokens)} tokens</b> at message {number(entry.payload.at)}
              </div>
            )
          }
        />
        <Area
          dataKey="tokens"
          stroke="var(--accent)"
          fill="var(--accent)"
          fillOpacity={0.14}
          isAnimationActive={false}
        />
        {compactions.map(({ at, summaryId }) => (
          <ReferenceLine key={summaryId} x={at} stroke="var(--warn)" strokeDasharray="3 3" />
        ))}
      </AreaChart>
      <figcaption className="muted small">
        {caption} {compactions.length > 0 && 'A dashed line is a compaction.'}
      </figcaption>
    </figure>
  );
}
