import { Loader, Table } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SpaceStatus } from '../../client/index.ts';
import { useRead } from '../service/queries.ts';
import { useViewer } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Failure, Notice } from '../ui/failure.tsx';
import { count, number } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Agents } from './agents.tsx';
import { isIndexing, useSpaceStatus } from './use-space-status.ts';
import { WatchedPaths } from './watched-paths.tsx';

const STAGES = [
  ['keywords', 'Search by keyword', 'Exact words, names and paths. It is ready first.'],
  ['vectors', 'Search by meaning', 'Other words for the same thing. The newest messages go first.'],
] as const;

function Stages({ status }: { status: SpaceStatus | null }): ReactNode {
  return (
    <div className="tiles">
      {STAGES.map(([stage, name, about]) => {
        const waiting = status?.backlog[stage] ?? 0;
        return (
          <section className="card stack tight" key={stage} aria-label={name}>
            <div className="eyebrow">{name}</div>
            <div className="figure">{count(status?.passages[stage] ?? 0, 'passage')}</div>
            <div className="row">
              {waiting > 0 ? <Loader size={14} /> : <CircleCheck color="var(--good)" />}
              {waiting > 0 ? `${count(waiting, 'message')} to go` : 'Up to date'}
            </div>
            <p className="muted small">{about}</p>
            {stage === 'vectors' && status?.advice && <p role="note">{status.advice}</p>}
          </section>
        );
      })}
    </div>
  );
}

export function StatusPage(): ReactNode {
  const { space, to } = useAddress();
  const { readOnly, spaces: allowed } = useViewer();
  const service = useRead(['status'], ({ client }) => client.status(), { refetchInterval: 3000 });
  return (
    <Page title="Status" lead={`The index of “${space}” is built from the archive, in the background.`}>
      <Loaded query={useSpaceStatus()}>{(status) => <Stages status={status} />}</Loaded>
      {!readOnly && !allowed && <Agents />}
      <WatchedPaths />
      <h2>All spaces</h2>
      <Loaded query={service}>
        {({ version, model, errors, warnings, spaces }) => (
          <>
            {errors.map((message) => (
              <Failure key={message} error={{ message }} />
            ))}
            {warnings?.map((warning) => (
              <Notice key={warning}>{warning}</Notice>
            ))}
            <div className="card table">
              <Table
                data={{
                  caption: spaces.length === 0 ? 'A space appears with its first write.' : undefined,
                  head: ['Space', 'Sessions', 'Messages', 'Summaries', 'Index'],
                  body: spaces.map((each) => [
                    <Link key="name" href={to('sessions', { space: each.space })}>
                      {each.space}
                    </Link>,
                    ...[each.sessions, each.messages, each.summaries].map(number),
                    isIndexing(each) ? 'Indexing' : 'Up to date',
                  ]),
                }}
              />
            </div>
            <p className="muted small">
              Threadkeep {version}, embedding with {model}. <a href="licenses.txt">Licences of this page’s libraries</a>
            </p>
          </>
        )}
      </Loaded>
    </Page>
  );
}
