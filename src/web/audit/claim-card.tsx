import { Button, CloseButton, Textarea } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { Check, PencilLine } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'wouter';
import { sentencesOf, spanBetween } from '../../text/sentences.ts';
import { shareIn, topicWords } from '../../text/words.ts';
import { Outdated, useOutdated } from '../conversation/outdated.tsx';
import type { Service } from '../service/connection.tsx';
import { useWrite } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Failure } from '../ui/failure.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { useSelect } from './marked-summary.tsx';
import { PinButton } from './pin-button.tsx';
import { useSessionFacts } from './use-session-facts.ts';
import { type Claim, VerdictTag } from './verdicts.tsx';

interface ClaimCardProps {
  sessionId: string;
  summaryId: string;
  claim: Claim;
}

/** Evidence may hold other sentences too. In the correction, they would be retired along with it. */
function bearingOn(claim: string, evidence: string): string {
  const words = topicWords(claim);
  const bearing = sentencesOf(evidence).filter(({ text }) => shareIn(words, topicWords(text)) > 0);
  const [first, last] = [bearing[0], bearing.at(-1)];
  return first && last ? spanBetween(evidence, first, last).text : evidence;
}

/** Why the selected claim got its verdict, and what can be done about it. */
export function ClaimCard({ sessionId, summaryId, claim }: ClaimCardProps): ReactNode {
  const { verdict, reason, evidence } = claim;
  const [{ params, change, to }, select] = [useAddress(), useSelect()];
  const [isWriting, setWriting] = useState(false);
  const card = useRef<HTMLElement>(null);
  useHotkeys([['e', () => card.current?.focus()]]);
  const shown = evidence[Number(params.evidence ?? 0)];
  const outdatedIn = useOutdated(sessionId);
  // Saving such evidence as a fact would bring back what the user has corrected.
  const outdated = shown ? outdatedIn(shown.messageId, shown.quote) : [];
  const holds = outdated.length === 0;
  const correction = useSessionFacts(sessionId).find(({ outdates }) =>
    outdates.some(({ id, quote }) => id === summaryId && quote === claim.text),
  );
  const correct = (
    { client }: Service,
    { text = '', messageId }: { text?: string; messageId?: string },
  ): Promise<unknown> =>
    client.saveFact({ text, sessionId, messageId, corrects: { sessionId, summaryId, quote: claim.text } });
  const restore = useWrite((service) =>
    correct(service, { text: shown && bearingOn(claim.text, shown.quote), messageId: shown?.messageId }),
  );
  return (
    <section ref={card} tabIndex={-1} className="claim-card stack tight" aria-label="Selected claim" aria-live="polite">
      <div className="row">
        <VerdictTag of={verdict} />
        {claim.confidence !== undefined && (
          <span className="muted small">confidence {claim.confidence.toFixed(2)}</span>
        )}
        <CloseButton ml="auto" size="sm" aria-label="Close the claim" onClick={() => select('claim')} />
      </div>
      {reason && <p>{reason}</p>}
      {evidence.map(({ messageId, quote }, index) => (
        <button
          type="button"
          className="quote"
          key={`${messageId} ${quote}`}
          aria-pressed={shown === evidence[index]}
          onClick={() => change({ evidence: String(index) }, { replace: true })}
        >
          <span>{quote}</span>
        </button>
      ))}
      <Outdated words={outdated} />
      {correction ? (
        <div className="notice" data-tone="good">
          <Check />
          <span>
            <Link href={to('facts', { fact: correction.id })}>Corrected</Link>: {correction.text}
          </span>
        </div>
      ) : (
        <IfWritable>
          <div className="row">
            {verdict === 'contradicted' && shown && holds && (
              <Button size="xs" leftSection={<Check />} loading={restore.isPending} onClick={() => restore.mutate()}>
                Correct with the original
              </Button>
            )}
            {verdict === 'supported' && holds && <PinButton sessionId={sessionId} text={claim.text} />}
            <Button size="xs" variant="default" leftSection={<PencilLine />} onClick={() => setWriting(true)}>
              Write a correction
            </Button>
          </div>
        </IfWritable>
      )}
      <Failure error={restore.error} />
      {isWriting && (
        <FormDialog title="Correct this claim" write={correct} onClose={() => setWriting(false)}>
          <Textarea
            name="text"
            label="What is true"
            description="Recall, briefs and later compactions use it in place of the claim."
            rows={4}
            required
            data-autofocus
            defaultValue={claim.text}
          />
        </FormDialog>
      )}
    </section>
  );
}
