import { GitBranch, GitCommitHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { FileSession } from '../../features/digests/schemas.ts';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { TextFilter } from '../ui/filters.tsx';
import { capitalised, count, moment, number } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Empty } from '../ui/page.tsx';

const MOST = 200;

function FileSessionRow({ session }: { session: FileSession }): ReactNode {
  const { sessionId, messageId, title, action, path, createdAt, gitBranch, request, followUp, explanation, commit } =
    session;
  return (
    <li className="linked stack tight">
      <Link className="title" href={useAddress().to('session', { id: sessionId, message: messageId })}>
        {title}
      </Link>
      {request && <p className="digest">Asked: {request.text}</p>}
      {followUp && <p className="digest">Then: {followUp.text}</p>}
      {explanation && <p className="digest muted">The agent: {explanation.text}</p>}
      <div className="meta">
        <span className="tag" data-tone={action === 'read' ? undefined : 'info'}>
          {session.isPartial ? 'Wrote a part' : capitalised(action)}
        </span>
        {path && <code>{path}</code>}
        <time dateTime={createdAt}>{moment(createdAt)}</time>
        {gitBranch && (
          <span>
            <GitBranch /> {gitBranch}
          </span>
        )}
        {commit && (
          <span>
            <GitCommitHorizontal /> <code>{commit.hash}</code> {commit.subject}
          </span>
        )}
      </div>
    </li>
  );
}

export function FileHistory({ project }: { project: string }): ReactNode {
  const { params } = useAddress();
  const [path = '', text] = [params.path?.trim(), params.text?.trim() || undefined];
  const history = useRead(
    ['file-history', project, path, text],
    ({ client }) => client.fileHistory({ project, path, text, limit: MOST }),
    {
      enabled: path !== '',
    },
  );
  return (
    <>
      <div className="tiles">
        <TextFilter name="path" label="File or commit" placeholder="src/export/worker.ts" />
        <TextFilter name="text" label="Only edits that wrote this" placeholder="A line of the file" />
      </div>
      {path === '' ? (
        <Empty title="Why is this file as it is?">Type the end of its path, or choose a file in the timeline.</Empty>
      ) : (
        <Loaded query={history}>
          {({ sessions, total }) =>
            total === 0 ? (
              <Empty title="No session touched it">Only what an agent’s tools did is known.</Empty>
            ) : (
              <>
                <p className="muted small" role="status">
                  {count(total, 'session')}
                  {total > sessions.length && `, of which the newest ${number(sessions.length)} are shown`}
                </p>
                <ul className="rows" aria-label="File history">
                  {sessions.map((session) => (
                    <FileSessionRow key={session.sessionId + session.messageId} session={session} />
                  ))}
                </ul>
              </>
            )
          }
        </Loaded>
      )}
    </>
  );
}
