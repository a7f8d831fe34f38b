import type { UseQueryResult } from '@tanstack/react-query';
import type { SpaceStatus } from '../../client/index.ts';
import { hasStatus } from '../service/connection.tsx';
import { useRead } from '../service/queries.ts';

export function isIndexing(status?: SpaceStatus | null): boolean {
  return !!status && status.backlog.keywords + status.backlog.vectors > 0;
}

/** Null for a space that has had no write yet. */
export function useSpaceStatus(): UseQueryResult<SpaceStatus | null> {
  return useRead(
    ['space-status'],
    ({ client }) => client.spaceStatus().catch((error) => (hasStatus(error, 404) ? null : Promise.reject(error))),
    { refetchInterval: ({ state }) => (isIndexing(state.data) ? 2000 : 15_000) },
  );
}
