import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ListedSession, SessionListQuery } from '../../features/sessions/schemas.ts';
import { Welcome } from '../search/welcome.tsx';
import { useList, useRead } from '../service/queries.ts';
import type { Params } from '../shell/address.ts';
import { useSpaceStatus } from '../status/use-space-status.ts';
import { timeZone } from '../ui/format.ts';
import { List, Loaded } from '../ui/loaded.tsx';
import { Empty } from '../ui/page.tsx';
import { SessionRow } from './session-row.tsx';

export const NO_MATCH = <Empty title="No session matches">Clear a filter.</Empty>;

export function useSessions(filter: Params): UseInfiniteQueryResult<ListedSession[]> {
  return useList('sessions', filter, ({ client }, cursor) =>
    client.listSessions({ ...(filter as Partial<SessionListQuery>), timeZone, cursor, limit: 50 }),
  );
}

export function SessionList({ filter }: { filter: Params }): ReactNode {
  return (
    <List query={useSessions(filter)} empty={Object.values(filter).some(Boolean) ? NO_MATCH : <Welcome />}>
      {(session) => <SessionRow key={session.id} session={session} />}
    </List>
  );
}

export function RecentSessions(): ReactNode {
  // By the count, so that an import from the terminal shows up here by itself.
  const total = useSpaceStatus().data?.sessions;
  const recent = useRead(['recent', total], ({ client }) => client.listSessions({ limit: 6 }), {
    placeholderData: (previous) => previous,
  });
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
                <SessionRow key={session.id} session={session} />
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}
