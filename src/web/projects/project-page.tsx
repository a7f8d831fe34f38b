import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { count, folderName } from '../ui/format.ts';
import { Page } from '../ui/page.tsx';
import { FileHistory } from './file-history.tsx';
import { Losses } from './losses.tsx';
import { Rules } from './rules.tsx';
import { SessionTimeline } from './session-timeline.tsx';

const TABS = [
  { tab: undefined, label: 'Timeline', View: SessionTimeline },
  { tab: 'rules', label: 'Rules', View: Rules },
  { tab: 'file', label: 'File history', View: FileHistory },
  { tab: 'losses', label: 'What summaries lost', View: Losses },
] as const;

/** `id` is a repository's name, or any of its folders. */
export function ProjectPage(): ReactNode {
  const { params, to } = useAddress();
  const { id: project = '' } = params;
  const found =
    useRead(['repositories', project], ({ client }) => client.listRepositories({ project })).data?.repositories ?? [];
  const name = (found.length === 1 && found[0]?.name) || project;
  const folders = found.flatMap((repository) => repository.folders);
  const current = TABS.find(({ tab }) => tab === params.tab) ?? TABS[0];
  const lead = (
    <div className="meta">
      <span>{name}</span>
      {found.length > 0 && (
        <span>
          {count(
            found.reduce((sum, { sessions }) => sum + sessions, 0),
            'session',
          )}
        </span>
      )}
      {folders.length > 1 && (
        <span title={folders.map(({ path }) => path).join('\n')}>{count(folders.length, 'folder')}</span>
      )}
      <Link href={to('search', { project })}>Search it</Link>
      <Link href={to('facts', { project })}>Its facts</Link>
    </div>
  );
  return (
    <Page title={folderName(name)} lead={lead}>
      <nav className="tabs" aria-label="Project">
        {TABS.map((each) => (
          <Link
            key={each.label}
            href={to('project', { id: project, tab: each.tab })}
            aria-current={each === current ? 'page' : undefined}
          >
            {each.label}
          </Link>
        ))}
      </nav>
      <current.View project={project} />
    </Page>
  );
}
