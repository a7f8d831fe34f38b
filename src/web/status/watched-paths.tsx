import { Table } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../service/queries.ts';
import { Notice } from '../ui/failure.tsx';
import { count, moment, number } from '../ui/format.ts';

const STATES = { watching: 'Watching', polling: 'Polling', missing: 'Not there yet' };

/** Live sync. Nothing shows when the space has none, or when the key may not know the server's files. */
export function WatchedPaths(): ReactNode {
  const { data } = useRead(['sync'], ({ client }) => client.syncStatus(), {
    refetchInterval: ({ state }) => !!state.data?.watching.length && 3000,
  });
  if (!data?.watching.length) return null;
  const { watching, pending, lastSyncAt, problems, problemCount } = data;
  // Most people have only some of the agents.
  const paths = watching.filter(({ agent, state }) => !agent || state !== 'missing');
  return (
    <section className="stack" aria-label="Live sync">
      <h2>Live sync</h2>
      <p className="muted small">
        {pending > 0 ? `${count(pending, 'file')} to read.` : 'No file is waiting.'}
        {lastSyncAt && ` Something new was last stored on ${moment(lastSyncAt)}.`}
      </p>
      <div className="card table">
        <Table
          data={{
            caption: paths.length === 0 ? 'No agent’s folder is there yet.' : undefined,
            head: ['Path', 'Files', 'State'],
            body: paths.map(({ path, files, state }) => [path, number(files), STATES[state]]),
          }}
        />
      </div>
      {problems.map(({ path, message }) => (
        <Notice key={path}>
          <b>{path}</b> {message}
        </Notice>
      ))}
      {problemCount > problems.length && (
        <p className="muted small">And {number(problemCount - problems.length)} more.</p>
      )}
    </section>
  );
}
