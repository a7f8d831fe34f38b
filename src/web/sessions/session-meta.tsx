import { Folder, GitBranch, GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SessionInfo } from '../../client/index.ts';
import { sourceNames } from '../../transcripts/types.ts';
import { useAddress } from '../shell/address.ts';
import { count, moment, projectName } from '../ui/format.ts';

export function SessionMeta({ session }: { session: SessionInfo & { parentIsMissing?: true } }): ReactNode {
  const { source, project, gitBranch, parentId, updatedAt, messageCount } = session;
  const { to } = useAddress();
  return (
    <div className="meta">
      <span className="tag">{sourceNames[source]}</span>
      <time dateTime={updatedAt}>{moment(updatedAt)}</time>
      <span>{count(messageCount, source === 'notes' ? 'section' : 'message')}</span>
      {project && (
        <Link href={to('project', { id: project })} title={project}>
          <Folder /> {projectName(project)}
        </Link>
      )}
      {gitBranch && (
        <span>
          <GitBranch /> {gitBranch}
        </span>
      )}
      {session.parentIsMissing && (
        <span title={parentId ?? undefined}>
          <GitFork /> Its parent session is not stored
        </span>
      )}
      {parentId && !session.parentIsMissing && (
        <Link href={to('session', { id: parentId })}>
          <GitFork /> Parent session
        </Link>
      )}
    </div>
  );
}
