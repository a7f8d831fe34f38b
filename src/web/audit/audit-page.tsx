import { Button, Textarea } from '@mantine/core';
import { PencilLine } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Link } from 'wouter';
import type { Summary } from '../../client/index.ts';
import { Conversation } from '../conversation/conversation.tsx';
import { useOutline } from '../conversation/use-messages.ts';
import { useRead } from '../service/queries.ts';
import { useSessionNames } from '../sessions/use-session-names.ts';
import { useAddress } from '../shell/address.ts';
import { findQuote } from '../text/ranges.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { count, moment } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Heading } from '../ui/page.tsx';
import { AuditBar } from './audit-bar.tsx';
import { ClaimCard } from './claim-card.tsx';
import { MarkedSummary } from './marked-summary.tsx';
import { Omissions } from './omissions.tsx';
import { useAudit } from './use-audit.ts';

function AuditView({ id, title, summary }: { id: string; title: string | null; summary: Summary }): ReactNode {
  const { params, to } = useAddress();
  const thread = { id, summaryId: summary.id };
  const state = useAudit(id, summary.id);
  const outline = useOutline(thread);
  const nameOf = useSessionNames([{ id, title }]);
  const [isEditing, setEditing] = useState(false);
  const stored = state.stored.data;
  // An audit of the text before a correction would mark the wrong words.
  const audit = stored && stored.auditedAt >= (summary.correctedAt ?? '') ? stored : undefined;
  const claim = audit?.claims[Number(params.claim)];
  const evidence = claim ? claim.evidence[Number(params.evidence ?? 0)] : audit?.omissions[Number(params.omission)];
  const target = useMemo(() => evidence && { ...evidence, find: findQuote(evidence.quote) }, [evidence]);
  return (
    <>
      <Heading
        title={`Audit: ${nameOf({ id, title })}`}
        lead={
          <div className="meta">
            <span>Summary of {moment(summary.createdAt)}</span>
            {summary.correctedAt && <span>Corrected {moment(summary.correctedAt)}</span>}
            <Link href={to('session', { id, message: summary.lastMessageId ?? undefined })}>Open the session</Link>
          </div>
        }
        actions={
          <Button variant="default" leftSection={<PencilLine />} onClick={() => setEditing(true)}>
            Edit the summary
          </Button>
        }
      />
      <AuditBar audit={audit} state={state} />
      <div className="audit">
        <section className="pane" aria-label="Summary">
          <h2 className="pane-title">
            Summary <span>what the model was left with</span>
          </h2>
          <div className="summary stack">
            <MarkedSummary text={summary.text} claims={audit?.claims} />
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
      {isEditing && (
        <FormDialog
          title="Edit the summary"
          onClose={() => setEditing(false)}
          write={({ client }, { text = '' }) => client.correctSummary(id, summary.id, { text })}
        >
          <Textarea
            name="text"
            label="The whole summary, as it should read"
            description="The earlier version and the originals are kept."
            rows={18}
            required
            data-autofocus
            defaultValue={summary.text}
          />
        </FormDialog>
      )}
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
    return { title: session.title, summary };
  });
  return (
    <div className="workspace">
      <Loaded query={subject}>{(data) => <AuditView id={id} {...data} />}</Loaded>
    </div>
  );
}
