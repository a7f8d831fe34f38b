import { Button, RingProgress, Tooltip } from '@mantine/core';
import { ChevronDown, ChevronUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { costOf, roughly } from '../ui/format.ts';
import { Breakdown } from './breakdown.tsx';
import type { ContextSize } from './use-context-size.ts';

interface ContextGaugeProps {
  size?: ContextSize;
  isOpen: boolean;
  onToggle: () => void;
}

export function ContextGauge({ size, isOpen, onToggle }: ContextGaugeProps): ReactNode {
  const percent = size?.percent ?? 0;
  const isHigh = size && percent >= size.status.settings.threshold;
  const color = percent > 100 ? 'var(--bad)' : isHigh ? 'var(--warn)' : 'var(--accent)';
  const fullness = size && (size.percent === null ? `${roughly(size.tokens)} tokens` : `${percent}%`);
  const cost = size && costOf(size.status.cost);
  return (
    <Tooltip
      label={size && <Breakdown size={size} />}
      disabled={!size}
      events={{ hover: true, focus: true, touch: false }}
      position="bottom-end"
      classNames={{ tooltip: 'gauge-tip' }}
    >
      <Button
        variant="default"
        aria-expanded={isOpen}
        onClick={onToggle}
        leftSection={
          <RingProgress
            aria-hidden
            size={24}
            thickness={3}
            rootColor="var(--line)"
            sections={[{ value: Math.min(100, percent), color }]}
          />
        }
        rightSection={isOpen ? <ChevronUp /> : <ChevronDown />}
      >
        Context {fullness}
        {cost && ` · ${cost}`}
      </Button>
    </Tooltip>
  );
}
