import { useMemo } from 'react';
import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

// An address is one word and a query, such as `session?id=…`. So ids need no rules, and links are relative.

export type Params = Record<string, string | undefined>;

export interface Address {
  page: string;
  space: string;
  params: Params;
  /** The address of a page in this space. */
  to(page: string, params?: Params): string;
  /** Changes some of this page's parameters. An empty one is removed. */
  change(params: Params, options?: { replace: boolean }): void;
}

export const DEFAULT_SPACE = 'default';

export function useAddress(): Address {
  const [path, search] = [usePathname(), useSearch()];
  return useMemo(() => {
    const page = path.split('/').at(-1) || 'search';
    const params: Params = Object.fromEntries([...new URLSearchParams(search)].filter(([, value]) => value));
    const to: Address['to'] = (target, given) => {
      const entries = Object.entries({ space: params.space, ...given });
      const query = new URLSearchParams(entries.flatMap(([name, value]) => (value ? [[name, value]] : [])));
      return query.size > 0 ? `${target}?${query}` : target;
    };
    const change: Address['change'] = (changes, options) => navigate(to(page, { ...params, ...changes }), options);
    return { page, space: params.space || DEFAULT_SPACE, params, to, change };
  }, [path, search]);
}
