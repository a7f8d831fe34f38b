import { Button, Table } from '@mantine/core';
import { Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { LossReport } from '../../features/audits/losses/schemas.ts';
import { sourceNames } from '../../transcripts/types.ts';
import { AuditProgress } from '../audit/audit-bar.tsx';
import { labelOf } from '../audit/omissions.tsx';
import { useLongRun } from '../audit/use-long-run.ts';
import { VerdictTag } from '../audit/verdicts.tsx';
import { useRead } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { landmarkOf } from '../text/ranges.ts';
import { Failure, Notice } from '../ui/failure.tsx';
import { count, number } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Empty } from '../ui/page.tsx';

const summaries = (amount: number): string => count(amount, 'summary', 'summaries');

function keptOf({ kept, total }: LossReport['changedFiles']): string {
  return total === 0 ? 'None to keep' : `${number(kept)} of ${number(total)}`;
}

function LossRow({ loss }: { loss: LossReport['losses'][number] }): ReactNode {
  const { sessionId: id, messageId, quote, lostAt, steps, sessionTitle, derivedTitle } = loss;
  const { to } = useAddress();
  const instead = steps.find(({ summaryId }) => summaryId === lostAt)?.summaryQuote;
  return (
    <li className="stack tight">
      <p className="passage">{quote}</p>
      {instead && <p className="muted small">The summary has: {instead}</p>}
      <div className="meta">
        <VerdictTag of="omissions">{labelOf(loss)}</VerdictTag>
        <Link href={to('session', { id, message: messageId, at: landmarkOf(quote, []) })}>
          {sessionTitle ?? derivedTitle ?? id}
        </Link>
        <Link href={to('audit', { id, summary: lostAt })}>The summary that lost it</Link>
      </div>
    </li>
  );
}

function Report({ report }: { report: LossReport }): ReactNode {
  const { groups, losses, moreLosses, incomplete } = report;
  return (
    <>
      <div className="tiles">
        {(['rulesAndDecisions', 'changedFiles'] as const).map((name) => (
          <section className="card stack tight" key={name}>
            <div className="eyebrow">{name === 'changedFiles' ? 'Changed files kept' : 'Rules and decisions kept'}</div>
            <div className="figure">{keptOf(report[name])}</div>
          </section>
        ))}
      </div>
      <p className="muted small">
        These are the audit’s own counts over {summaries(report.summaries)}, and it can be wrong either way.
        {incomplete > 0 && ` For ${number(incomplete)} of them the originals are incomplete, so more may be lost.`}
      </p>
      {groups.length > 1 && (
        <div className="card table">
          <Table
            data={{
              head: ['Written by', 'Summaries', 'Rules and decisions', 'Changed files'],
              body: groups.map((group) => [
                [sourceNames[group.agent], group.model ?? []].flat().join(', '),
                number(group.summaries),
                keptOf(group.rulesAndDecisions),
                keptOf(group.changedFiles),
              ]),
            }}
          />
        </div>
      )}
      {losses.length > 0 && (
        <ul className="rows" aria-label="Losses">
          {losses.map((loss) => (
            <LossRow key={JSON.stringify([loss.sessionId, loss.messageId, loss.kind, loss.quote])} loss={loss} />
          ))}
        </ul>
      )}
      {moreLosses > 0 && <p className="muted small">And {count(moreLosses, 'lesser one')}.</p>}
    </>
  );
}

/** Each audit is stored as it ends, so the report grows while they run. */
export function Losses({ project }: { project: string }): ReactNode {
  const { run, ...running } = useLongRun(({ client }, options) => client.auditLosses({ project, ...options }));
  const stored = useRead(['losses', project], ({ client }) => client.getLosses({ project, limit: 100 }), {
    refetchInterval: run.isPending && 5000,
  });
  return (
    <Loaded query={stored}>
      {(report) => (
        <>
          {report.pending > 0 && (
            <div className="card row" role="status">
              {run.isPending ? (
                <AuditProgress {...running} />
              ) : (
                <>
                  <IfWritable>
                    <Button size="xs" leftSection={<Scale />} onClick={() => run.mutate()}>
                      Run the audits
                    </Button>
                  </IfWritable>
                  <span className="muted">Not audited yet: {summaries(report.pending)}. Each can take minutes.</span>
                </>
              )}
            </div>
          )}
          <Failure error={run.error} />
          {report.skipped.map((skipped) => (
            <Notice key={skipped.reason} tone="info">
              {summaries(skipped.summaries)} cannot be audited. {skipped.reason}
            </Notice>
          ))}
          {report.summaries > 0 && <Report report={report} />}
          {report.summaries + report.pending + report.skipped.length === 0 && (
            <Empty title="No summary yet">An agent writes one when it compacts a long conversation.</Empty>
          )}
        </>
      )}
    </Loaded>
  );
}
