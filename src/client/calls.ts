import type { ClientOptions, WriteOptions } from './options.ts';
import { Transport } from './transport.ts';

/** What the parts of the client make their requests with. */
export interface Calls {
  transport: Transport;
  space: string[];
  session(id: string, ...rest: string[]): string[];
  read<Reply>(path: string[], query?: { signal?: AbortSignal }): Promise<Reply>;
  send<Reply>(
    method: 'PUT' | 'PATCH' | 'POST' | 'DELETE',
    path: string[],
    json: unknown,
    options?: WriteOptions,
  ): Promise<Reply>;
}

export function callsFor(clientOptions: ClientOptions): Calls {
  const transport = new Transport(clientOptions);
  const space = ['v1', 'spaces', clientOptions.space ?? 'default'];
  return {
    transport,
    space,
    session: (id, ...rest) => [...space, 'sessions', id, ...rest],
    read: (path, { signal, ...query } = {}) => transport.json({ path, query, signal }),
    send: (method, path, json, { wait, signal } = {}) =>
      transport.json({ method, path, json, query: { wait: wait || undefined }, signal }),
  };
}

export async function* iterate<Key extends string, Item, Options extends { cursor?: string }>(
  key: Key,
  options: Options,
  getPage: (options: Options) => Promise<Record<NoInfer<Key>, Item[]> & { nextCursor: string | null }>,
): AsyncGenerator<Item> {
  let page = await getPage(options);
  yield* page[key];
  while (page.nextCursor !== null) {
    // The cursor takes the place of `from`.
    page = await getPage({ ...options, from: undefined, cursor: page.nextCursor });
    yield* page[key];
  }
}
