import type { ReactNode } from 'react';
import { costOf, number } from '../ui/format.ts';
import type { ContextSize } from './use-context-size.ts';

export function Meter({ size: { parts, tokens, window } }: { size: ContextSize }): ReactNode {
  const whole = Math.max(tokens, window ?? 0);
  return (
    <div className="meter" aria-hidden>
      {parts.map((part) => (
        <i key={part.name} data-part={part.name} style={{ width: `${(part.tokens / whole) * 100}%` }} />
      ))}
    </div>
  );
}

export function Breakdown({ size: { parts, tokens, window, status, isManaged } }: { size: ContextSize }): ReactNode {
  const { cost, usage } = status;
  return (
    <div className="stack tight">
      <dl className="breakdown">
        {parts.map((part) => (
          <div key={part.name}>
            <dt>
              <i data-part={part.name} /> {part.label}
            </dt>
            <dd>{number(part.tokens)}</dd>
          </div>
        ))}
        {isManaged &&
          usage?.injectedFiles.map((file) => (
            <div key={file.label} className="muted">
              <dt>of which {file.label}</dt>
              <dd>{number(file.tokens)}</dd>
            </div>
          ))}
        {window && (
          <div className="muted">
            <dt>Free</dt>
            <dd>{number(Math.max(0, window - tokens))}</dd>
          </div>
        )}
        <div className="total">
          <dt>Session cost at list prices</dt>
          <dd>{costOf(cost) ?? 'Unknown'}</dd>
        </div>
      </dl>
      {cost.unpriced.length > 0 && <p className="muted small">Without a price: {cost.unpriced.join(', ')}</p>}
    </div>
  );
}
