import { TextInput } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { serviceUrl } from '../service/connection.tsx';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { Command, shellWord } from '../ui/command.tsx';
import { useTypedParam } from '../ui/filters.tsx';
import { Fold } from '../ui/fold.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Empty, Page } from '../ui/page.tsx';
import type { ApiDocument } from './openapi.ts';
import { OperationView } from './operation-view.tsx';

function Operations({ api, filter }: { api: ApiDocument; filter: string }): ReactNode {
  const words = filter.toLowerCase().split(/\s+/);
  const shown = Object.entries(api.paths)
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => ({ path, method, operation })))
    .filter(({ path, method, operation }) =>
      words.every((word) => `${method} ${path} ${operation.summary}`.toLowerCase().includes(word)),
    );
  if (shown.length === 0) return <Empty title="No route matches">Try a shorter word.</Empty>;
  return (
    <ul className="rows operations">
      {shown.map(({ path, method, operation }) => (
        <li key={`${method} ${path}`}>
          <Fold
            open={shown.length === 1}
            label={
              <>
                <span className="tag method" data-tone={{ get: 'info', delete: 'bad' }[method] ?? 'good'}>
                  {method.toUpperCase()}
                </span>
                <span className="route">
                  <code>{path.replace('/v1/spaces/{space}/', '…/')}</code>
                  <span>{operation.summary}</span>
                </span>
              </>
            }
          >
            <OperationView operation={operation} api={api} />
          </Fold>
        </li>
      ))}
    </ul>
  );
}

export function ReferencePage(): ReactNode {
  const [typed, setTyped] = useTypedParam('q');
  const api = useRead<ApiDocument>(['openapi'], ({ calls }) => calls.read(['openapi.json']));
  const url = shellWord(`${serviceUrl}v1/spaces/${encodeURIComponent(useAddress().space)}/recall`);
  return (
    <Page
      title="API reference"
      lead={
        <>
          From <a href="../openapi.json">openapi.json</a>. “…” stands for <code>/v1/spaces/{'{space}'}</code>. With a
          key, send <code>Authorization: Bearer KEY</code>.
        </>
      }
    >
      <Command>{`curl ${url} \\\n  -H 'content-type: application/json' -d '{"query": "why we chose SQLite"}'`}</Command>
      <TextInput
        aria-label="Filter the routes"
        placeholder="Filter the routes"
        leftSection={<Search />}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Loaded query={api}>{(document) => <Operations api={document} filter={typed} />}</Loaded>
    </Page>
  );
}
