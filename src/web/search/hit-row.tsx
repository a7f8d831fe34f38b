import { Folder, History, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Hit } from '../../client/index.ts';
import { shorten } from '../../support/text.ts';
import { sourceNames } from '../../transcripts/types.ts';
import { type Address, useAddress } from '../shell/address.ts';
import { PlainText } from '../text/markdown.tsx';
import { findTerms, landmarkOf } from '../text/ranges.ts';
import { capitalised, moment, projectName } from '../ui/format.ts';

/** Below it a hit is seldom relevant. */
export const WEAK_SCORE = 0.3;

function addressOf({ kind, sessionId: id, messageId, text, explanation }: Hit, to: Address['to']): string {
  if (kind === 'fact') return to('facts', { fact: messageId });
  const terms = explanation?.terms ?? [];
  const passage = { terms: terms.join(' '), at: landmarkOf(text, terms) };
  return to('session', { id, [kind === 'summary' ? 'summary' : 'message']: messageId, ...passage });
}

/** `rank` is its dot in the timeline. `period` is the time that the query names, in its words. */
export function HitRow({ hit, rank, period }: { hit: Hit; rank?: number; period?: string }): ReactNode {
  const { kind, name, role, score, outdated = [] } = hit;
  const title = hit.title ?? hit.derivedTitle ?? hit.sessionId;
  const text = hit.text.trim().replace(/\n\s*\n/g, '\n');
  return (
    <li
      className="hit stack tight"
      id={rank === undefined ? undefined : `hit-${rank}`}
      data-outdated={outdated.length > 0 || undefined}
    >
      <div className="row spread">
        <Link className="title" href={addressOf(hit, useAddress().to)}>
          {kind === 'fact' ? `Saved fact: ${hit.fact?.kind ?? 'general'}` : title}
        </Link>
        <span className="small muted score" title="How well it matches, from 0 to 1">
          {score < WEAK_SCORE && 'Weak match · '}
          {score.toFixed(2)}
        </span>
      </div>
      <p className="passage" data-role={role}>
        <PlainText text={text} ranges={findTerms(hit.explanation?.terms ?? [])(text)} />
      </p>
      {hit.outcome && <p className="muted small">The reply: {shorten(hit.outcome.text, 240)}</p>}
      {outdated.map(({ quote, replacedBy }) => (
        <div className="notice" data-tone="warn" key={`${quote} ${replacedBy?.id}`}>
          <History />
          <span>
            <b>Outdated.</b> {quote && <s>{quote}</s>}{' '}
            {replacedBy ? `Now: ${shorten(replacedBy.text, 300)}` : 'It no longer holds.'}
          </span>
        </div>
      ))}
      <div className="meta">
        <span className="tag" data-tone={kind === 'message' ? undefined : 'info'}>
          {hit.fact?.pinned && <Pin aria-label="Pinned" />}
          {name ?? capitalised(role ?? kind)}
        </span>
        {hit.timeIsGuess ? <span>Undated</span> : <time dateTime={hit.createdAt}>{moment(hit.createdAt)}</time>}
        {hit.inTimeRange === false && (
          <span className="tag" data-tone="warn">
            Outside “{period}”
          </span>
        )}
        {kind !== 'fact' && <span>{sourceNames[hit.source]}</span>}
        {hit.project && (
          <span title={hit.project}>
            <Folder /> {projectName(hit.project)}
          </span>
        )}
      </div>
    </li>
  );
}
