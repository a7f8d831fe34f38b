import { Button } from '@mantine/core';
import { PencilLine } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Link } from 'wouter';
import type { Summary } from '../../client/index.ts';
import { Conversation } from '../conversation/conversation.tsx';
import { Outdated, useOutdated } from '../conversation/outdated.tsx';
import { useOutline } from '../conversation/use-messages.ts';
import { useRead } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { SummaryVersions } from '../sessions/summary-versions.tsx';
import { useAddress } from '../shell/address.ts';
import { findQuote } from '../text/ranges.ts';
import { count, moment } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Heading } from '../ui/page.tsx';
import { AuditBar } from './audit-bar.tsx';
import { ClaimCard } from './claim-card.tsx';
import { MarkedSummary } from './marked-summary.tsx';
import { Omissions } from './omissions.tsx';
import { SummaryDialog } from './summary-dialog.tsx';
import { useAudit } from './use-audit.ts';
import { claimsOf } from './verdicts.tsx';

function AuditView({ id, title, summary }: { id: string; title: string; summary: Summary }): ReactNode {
  const { params, to } = useAddress();
  const thread = { id, summaryId: summary.id };
  const state = useAudit(id, summary.id);
  const outline = useOutline(thread);
  const outdatedIn = useOutdated(id);
  const [isEditing, setEditing] = useState(false);
  const stored = state.stored.data;
  // An audit of the text before a correction would mark the wrong words.
  const audit = stored && stored.auditedAt >= (summary.correctedAt ?? '') ? stored : undefined;
  const claims = useMemo(() => audit && claimsOf(audit), [audit]);
  const claim = claims?.[Number(params.claim)];
  const evidence = claim ? claim.evidence[Number(params.evidence ?? 0)] : audit?.omissions[Number(params.omission)];
  const target = useMemo(() => evidence && { ...evidence, find: findQuote(evidence.quote) }, [evidence]);
  return (
    <>
      <Heading
        title={`Audit: ${title}`}
        lead={
          <div className="meta">
            <span>Summary of {moment(summary.createdAt)}</span>
            {summary.correctedAt && <span>Corrected {moment(summary.correctedAt)}</span>}
            <Link href={to('session', { id, message: summary.lastMessageId ?? undefined })}>Open the session</Link>
          </div>
        }
        actions={
          <IfWritable>
            <Button variant="default" leftSection={<PencilLine />} onClick={() => setEditing(true)}>
              Edit the summary
            </Button>
          </IfWritable>
        }
      />
      <AuditBar audit={audit} state={state} />
      <div className="audit">
        <section className="pane" aria-label="Summary">
          <h2 className="pane-title">
            Summary <span>what the model was left with</span>
          </h2>
          <div className="summary stack">
            <Outdated words={outdatedIn(summary.id).filter(({ quote }) => summary.text.includes(quote))} />
            <MarkedSummary text={summary.text} claims={claims} />
            <SummaryVersions sessionId={id} summary={summary} />
            {audit && <Omissions sessionId={id} audit={audit} />}
          </div>
        </section>
        <div className="pane">
          <h2 className="pane-title">
            Originals <span>{outline.data && `the ${count(outline.data.ids.length, 'message')} that it replaced`}</span>
          </h2>
          <Loaded query={outline}>
            {(data) => <Conversation label="Originals" thread={thread} outline={data} target={target} />}
          </Loaded>
          {claim && <ClaimCard key={params.claim} sessionId={id} summaryId={summary.id} claim={claim} />}
        </div>
      </div>
      {isEditing && <SummaryDialog sessionId={id} summary={summary} onClose={() => setEditing(false)} />}
    </>
  );
}

export function AuditPage(): ReactNode {
  const { id = '', summary: summaryId = '' } = useAddress().params;
  const subject = useRead(['summary', id, summaryId], async ({ client }) => {
    const [session, summary] = await Promise.all([
      client.getSession(id, { limit: 1 }),
      client.getSummary(id, summaryId),
    ]);
    return { title: session.title ?? session.derivedTitle ?? id, summary };
  });
  return (
    <div className="workspace">
      <Loaded query={subject}>{(data) => <AuditView id={id} {...data} />}</Loaded>
    </div>
  );
}
