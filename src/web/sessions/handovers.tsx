import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Handover, HandoverList } from '../../features/dashboard/schemas.ts';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { LongText } from '../text/long-text.tsx';
import { landmarkOf } from '../text/ranges.ts';
import { Fold } from '../ui/fold.tsx';
import { capitalised, count, moment } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';

function HandoverView({ handover }: { handover: Handover }): ReactNode {
  const { to } = useAddress();
  const when = moment(handover.createdAt);
  if (handover.kind === 'brief') {
    return (
      <Fold label={`Brief of ${count(handover.tokens, 'token')}, ${when}`}>
        {handover.text === null ? (
          <p className="muted small">Its text was erased when something in this space was deleted.</p>
        ) : (
          <LongText text={handover.text} isCode />
        )}
      </Fold>
    );
  }
  return (
    <Fold label={`Reminder of ${count(handover.passages.length, 'passage')}, ${when}`}>
      {handover.passages.map(({ kind, id, sessionId, sessionTitle, role, text }) => {
        const place = {
          id: sessionId ?? undefined,
          [kind === 'summary' ? kind : 'message']: id,
          at: landmarkOf(text, []),
        };
        return (
          <div className="small" key={`${sessionId} ${id}`}>
            <Link href={kind === 'fact' ? to('facts', { fact: id }) : to('session', place)}>
              {kind === 'fact' ? 'A saved fact' : `${capitalised(role ?? kind)} in “${sessionTitle}”`}
            </Link>
            <p className="passage">{text}</p>
          </div>
        );
      })}
    </Fold>
  );
}

/** What Threadkeep put before this session's agent. */
export function Handovers({ sessionId }: { sessionId: string }): ReactNode {
  const given = useRead<HandoverList>(
    ['handovers', sessionId],
    ({ calls }) => calls.read(calls.session(sessionId, 'dashboard', 'handovers')),
    { refetchInterval: 10_000 },
  );
  return (
    <section className="stack tight" aria-label="Handed to the agent">
      <h2>Handed to the agent</h2>
      <Loaded query={given}>
        {({ handovers, total }) => (
          <div>
            {total === 0 && <p className="muted small">No reminder or brief is on record for this session.</p>}
            {handovers.map((handover) => (
              <HandoverView key={handover.kind + handover.createdAt} handover={handover} />
            ))}
            {total > handovers.length && (
              <p className="muted small">And {count(total - handovers.length, 'earlier one')}.</p>
            )}
          </div>
        )}
      </Loaded>
    </section>
  );
}
