import type { ReactNode } from 'react';
import type { Session } from '../../client/index.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Notice } from '../ui/failure.tsx';
import { Fold } from '../ui/fold.tsx';
import { count, moment, number, roughly } from '../ui/format.ts';
import { Breakdown, Meter } from './breakdown.tsx';
import { CompactionControls } from './compaction-controls.tsx';
import { ModelChoice } from './model-choice.tsx';
import { TokenChart } from './token-chart.tsx';
import type { ContextSize } from './use-context-size.ts';

interface ContextPanelProps {
  session: Session;
  size: ContextSize;
  onJump: (messageId?: string) => void;
}

const BASES = {
  reported: 'Tokens over the session, as the provider reported them.',
  counted:
    'Tokens over the session, counted from the transcript. It lacks the tool schemas, and often the system prompt.',
};

export function ContextPanel({ session, size, onJump }: ContextPanelProps): ReactNode {
  const { tokens, window, percent, history } = size;
  const { change } = useAddress();
  return (
    <section className="stack" aria-label="Context size">
      <div className="stack tight">
        <h2>Context size</h2>
        <div className="row baseline">
          <span className="figure">{percent === null ? roughly(tokens) : `${percent}%`}</span>
          <span className="muted small">
            {window ? `${number(tokens)} of ${number(window)} tokens` : 'tokens. Choose a model to see its share.'}
          </span>
        </div>
        <Meter size={size} />
        {size.status.wasRefused && <Notice>The last request did not fit, and was refused.</Notice>}
        <Fold label="Breakdown and cost">
          <Breakdown size={size} />
        </Fold>
      </div>
      <div className="stack tight">
        {history.points.length > 1 && <TokenChart size={size} onJump={onJump} caption={BASES[history.basis]} />}
        {session.summaries.length > 0 && (
          <Fold label={count(session.summaries.length, 'compaction')}>
            {session.summaries.map(({ id, createdAt }) => (
              <button type="button" className="link small" key={id} onClick={() => change({ summary: id })}>
                Summary of {moment(createdAt)}
              </button>
            ))}
          </Fold>
        )}
      </div>
      <ModelChoice size={size} />
      <IfWritable>
        <CompactionControls id={session.id} size={size} />
      </IfWritable>
    </section>
  );
}
