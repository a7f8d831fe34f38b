import { FileDiff, GitCommitHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Digest } from '../../features/digests/schemas.ts';
import type { ListedSession } from '../../features/sessions/schemas.ts';
import { useAddress } from '../shell/address.ts';
import { count, folderName } from '../ui/format.ts';
import { SessionMeta } from './session-meta.tsx';

const SHOWN = { files: 6, commits: 3 };

function Changes({ digest, project }: { digest: Digest; project: string }): ReactNode {
  const { filesChanged, filesChangedCount, commits, commitCount } = digest;
  const { to } = useAddress();
  return (
    <>
      {filesChangedCount > 0 && (
        <div className="meta">
          <FileDiff aria-label="Changed files" />
          {filesChanged.slice(0, SHOWN.files).map((path) => (
            <Link key={path} href={to('project', { id: project, tab: 'file', path })} title={`The history of ${path}`}>
              {folderName(path)}
            </Link>
          ))}
          {filesChangedCount > SHOWN.files && <span>and {count(filesChangedCount - SHOWN.files, 'other')}</span>}
        </div>
      )}
      {commits.slice(-SHOWN.commits).map(({ hash, subject }) => (
        <div className="muted small" key={hash}>
          <GitCommitHorizontal aria-label="Commit" /> <code>{hash}</code> {subject}
        </div>
      ))}
      {commitCount > SHOWN.commits && (
        <div className="muted small">And {count(commitCount - SHOWN.commits, 'earlier commit')}.</div>
      )}
    </>
  );
}

/** On a project's page it has the whole digest. */
export function SessionRow({ session, project }: { session: ListedSession; project?: string }): ReactNode {
  const { id, title, titleIsDerived, digest } = session;
  return (
    <li className="linked stack tight">
      <Link className="title" href={useAddress().to('session', { id })}>
        {title}
      </Link>
      {project && !titleIsDerived && digest?.request && <p className="digest">{digest.request}</p>}
      {digest?.outcome && <p className="digest muted">{digest.outcome}</p>}
      {project && digest && <Changes digest={digest} project={project} />}
      <SessionMeta session={session} />
    </li>
  );
}
