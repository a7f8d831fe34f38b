import type { ReactNode } from 'react';
import type { Audit } from '../../features/audits/schemas.ts';
import type { FactInput } from '../../features/facts/schemas.ts';
import { Outdated, useOutdated } from '../conversation/outdated.tsx';
import { useAddress } from '../shell/address.ts';
import { Fold } from '../ui/fold.tsx';
import { count } from '../ui/format.ts';
import { bringIntoView, useSelect } from './marked-summary.tsx';
import { PinButton } from './pin-button.tsx';
import { type Omission, VerdictTag } from './verdicts.tsx';

const KINDS: Record<Omission['kind'], { label: string; savedAs?: FactInput['kind'] }> = {
  instruction: { label: 'Instruction', savedAs: 'instruction' },
  decision: { label: 'Decision', savedAs: 'decision' },
  reason: { label: 'Reason', savedAs: 'decision' },
  task: { label: 'Open task' },
  identifier: { label: 'Name or link' },
};

export function labelOf({ kind, changedFile }: Pick<Omission, 'kind' | 'changedFile'>): string {
  return changedFile ? 'Changed file' : KINDS[kind].label;
}

export function Omissions({ sessionId, audit }: { sessionId: string; audit: Audit }): ReactNode {
  const { omissions, moreOmissions, reworded } = audit;
  const [{ params }, select] = [useAddress(), useSelect()];
  const outdatedIn = useOutdated(sessionId);
  return (
    <section className="omissions stack tight" aria-label="Left out">
      <h2>Left out</h2>
      <p className="muted small">
        {omissions.length > 0
          ? 'Said in the originals, and missing above. A pin carries it into later compactions and briefs.'
          : 'No missing instruction, decision or open task was found.'}
      </p>
      <ul className="stack tight">
        {omissions.map(({ kind, messageId, quote, summaryQuote, changedFile }, index) => {
          const isSelected = params.omission === String(index);
          const outdated = outdatedIn(messageId, quote);
          return (
            <li key={`${kind} ${messageId} ${quote}`} ref={isSelected ? bringIntoView : undefined}>
              <button type="button" aria-pressed={isSelected} onClick={() => select('omission', index)}>
                <VerdictTag of="omissions">{labelOf({ kind, changedFile })}</VerdictTag> {quote}
                {summaryQuote && <span className="muted small instead">The summary has: {summaryQuote}</span>}
              </button>
              {outdated.length > 0 ? (
                <Outdated words={outdated} />
              ) : (
                <PinButton sessionId={sessionId} messageId={messageId} text={quote} kind={KINDS[kind].savedAs} />
              )}
            </li>
          );
        })}
      </ul>
      {moreOmissions > 0 && <p className="muted small">And {count(moreOmissions, 'lesser one')}.</p>}
      {reworded.length > 0 && (
        <Fold label={`${count(reworded.length, 'instruction')} kept in other words`}>
          {reworded.map(({ messageId, quote, summaryQuote }) => (
            <p key={`${messageId} ${quote}`}>
              {quote} <span className="muted small instead">The summary has: {summaryQuote}</span>
            </p>
          ))}
        </Fold>
      )}
    </section>
  );
}
