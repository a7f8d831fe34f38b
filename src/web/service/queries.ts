import {
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { useEffect } from 'react';
import { useAddress } from '../shell/address.ts';
import { notePlace, recallPlace } from '../shell/places.ts';
import { type Service, useService } from './connection.tsx';

// Every key starts with the space, so nothing of one is ever shown in another.

export function useRead<Data>(
  key: unknown[],
  read: (service: Service, signal: AbortSignal) => Promise<Data>,
  options?: Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'>,
): UseQueryResult<Data> {
  const service = useService();
  return useQuery({
    queryKey: [useAddress().space, ...key],
    queryFn: ({ signal }) => read(service, signal),
    ...options,
  });
}

/** A list that is paged by cursor. `field` names the items in a page. */
export function useList<Field extends string, Page extends Record<Field, unknown[]> & { nextCursor: string | null }>(
  field: Field,
  filter: unknown,
  readPage: (service: Service, cursor: string | undefined) => Promise<Page>,
): UseInfiniteQueryResult<Page[Field][number][]> {
  const service = useService();
  const list = useInfiniteQuery({
    queryKey: [useAddress().space, 'list', field, filter],
    queryFn: ({ pageParam }) => readPage(service, pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page[field]),
  });
  // After a reload, the list grows back to where the reader was.
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = list;
  const placeName = `rows ${field} ${JSON.stringify(filter)}`;
  useEffect(() => {
    if (!data || isFetching || isError) return;
    if (hasNextPage && data.length < (recallPlace<number>(placeName) ?? 0)) void fetchNextPage();
    else notePlace(placeName, data.length);
  }, [data, hasNextPage, isFetching, isError, fetchNextPage, placeName]);
  return list;
}

/** A write. When it has succeeded, what is on the screen is read again. */
export function useWrite<Input = void>(
  write: (service: Service, input: Input) => Promise<unknown>,
  onDone?: () => void,
): UseMutationResult<unknown, Error, Input> {
  const [service, queries, { space }] = [useService(), useQueryClient(), useAddress()];
  return useMutation({
    mutationFn: (input) => write(service, input),
    async onSuccess() {
      await queries.invalidateQueries({ queryKey: [space] });
      onDone?.();
    },
  });
}
