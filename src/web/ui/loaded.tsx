import { Button, Skeleton } from '@mantine/core';
import type { UseInfiniteQueryResult, UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Failure } from './failure.tsx';

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'> & { refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Data that could not be refreshed stays, under the error. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      <Failure error={error} onRetry={refetch} />
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <div className="stack loading" role="status" aria-label="Loading">
          {['45%', '90%', '70%'].map((width) => (
            <Skeleton key={width} height={12} width={width} />
          ))}
        </div>
      )}
    </>
  );
}

interface ListProps<Item> {
  query: UseInfiniteQueryResult<Item[]>;
  empty: ReactNode;
  children: (item: Item, index: number) => ReactNode;
}

export function List<Item>({ query, empty, children }: ListProps<Item>): ReactNode {
  return (
    <>
      <Loaded query={query}>
        {(items) => (items.length === 0 ? empty : <ul className="rows">{items.map(children)}</ul>)}
      </Loaded>
      <ShowMore query={query} />
    </>
  );
}

export function ShowMore({ query }: { query: UseInfiniteQueryResult<unknown> }): ReactNode {
  return (
    query.hasNextPage && (
      <Button variant="default" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        Show more
      </Button>
    )
  );
}
