import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SummaryList } from '../../features/dashboard/schemas.ts';
import { useList } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { moment } from '../ui/format.ts';
import { List } from '../ui/loaded.tsx';
import { Empty, Page } from '../ui/page.tsx';
import { Counts, callOf } from './verdicts.tsx';

export function AuditsPage(): ReactNode {
  const { to } = useAddress();
  const summaries = useList('summaries', null, ({ calls }, cursor) =>
    calls.transport.json<SummaryList>({
      path: [...calls.space, 'dashboard', 'summaries'],
      query: { cursor, limit: 50 },
    }),
  );
  const empty = (
    <Empty title="No summary to audit yet">
      <p>
        An agent writes one when it compacts a long conversation. <Link href={to('import')}>Import</Link> such a log, or
        open a <Link href={to('sessions')}>session</Link> and choose Compact now.
      </p>
    </Empty>
  );
  return (
    <Page title="Audits" lead="Hold each compaction’s summary against the messages that it replaced.">
      <List query={summaries} empty={empty}>
        {({ sessionId: id, sessionTitle, summaryId: summary, createdAt, obstacle, audit }) => (
          <li className="linked stack tight" key={`${id} ${summary}`}>
            <Link className="title" href={to(obstacle ? 'session' : 'audit', { id, summary })}>
              {sessionTitle}
            </Link>
            <div className="meta">
              <time dateTime={createdAt}>{moment(createdAt)}</time>
              {audit && <b>{callOf(audit.faithful)}</b>}
              {audit && <Counts counts={{ ...audit.counts, unchecked: audit.unchecked }} />}
              {audit?.isIncomplete && (
                <span className="tag" data-tone="warn">
                  Incomplete originals
                </span>
              )}
              {!audit && <span>{obstacle ? `Cannot be audited. ${obstacle}` : 'Not audited yet'}</span>}
            </div>
          </li>
        )}
      </List>
    </Page>
  );
}
