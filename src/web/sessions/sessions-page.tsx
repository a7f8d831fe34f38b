import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SessionInfo } from '../../client/index.ts';
import type { Source } from '../../transcripts/types.ts';
import { Welcome } from '../search/welcome.tsx';
import { useList, useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { useSpaceStatus } from '../status/use-space-status.ts';
import { ChoiceFilter, ProjectFilter } from '../ui/filters.tsx';
import { sourceOptions } from '../ui/format.ts';
import { List, Loaded } from '../ui/loaded.tsx';
import { Empty, Page } from '../ui/page.tsx';
import { SessionMeta } from './session-meta.tsx';
import { useSessionNames } from './use-session-names.ts';

function SessionRow({ session, name }: { session: SessionInfo; name: string }): ReactNode {
  return (
    <li className="linked stack tight">
      <Link className="title" href={useAddress().to('session', { id: session.id })}>
        {name}
      </Link>
      <SessionMeta session={session} />
    </li>
  );
}

export function RecentSessions(): ReactNode {
  // By the count, so that an import from the terminal shows up here by itself.
  const total = useSpaceStatus().data?.sessions;
  const recent = useRead(['recent', total], ({ client }) => client.listSessions({ limit: 6 }), {
    placeholderData: (previous) => previous,
  });
  const nameOf = useSessionNames(recent.data?.sessions);
  return (
    <Loaded query={recent}>
      {({ sessions }) =>
        sessions.length === 0 ? (
          <Welcome />
        ) : (
          <>
            <h2>Recent sessions</h2>
            <ul className="rows">
              {sessions.map((session) => (
                <SessionRow key={session.id} session={session} name={nameOf(session)} />
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}

export function SessionsPage(): ReactNode {
  const { project, source } = useAddress().params;
  const filter = { project, source: source as Source | undefined };
  const sessions = useList('sessions', filter, ({ client }, cursor) => client.listSessions({ ...filter, cursor }));
  const nameOf = useSessionNames(sessions.data);
  const empty = project || source ? <Empty title="No session matches">Clear a filter.</Empty> : <Welcome />;
  return (
    <Page title="Sessions" lead="Every conversation in full, whatever its agent compacted or deleted since.">
      <div className="filters">
        <ProjectFilter />
        <ChoiceFilter name="source" label="Source" data={sourceOptions} />
      </div>
      <List query={sessions} empty={empty}>
        {(session) => <SessionRow key={session.id} session={session} name={nameOf(session)} />}
      </List>
    </Page>
  );
}
