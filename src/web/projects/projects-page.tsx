import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRead } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Command, useCommandLine } from '../ui/command.tsx';
import { Fold } from '../ui/fold.tsx';
import { count, folderName } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Empty, Page } from '../ui/page.tsx';

export function ProjectsPage(): ReactNode {
  const [{ to }, commandLine] = [useAddress(), useCommandLine()];
  const list = useRead(['repositories'], ({ client }) => client.listRepositories());
  return (
    <Page title="Projects" lead="A project is a repository, with all its clones and worktrees.">
      <Loaded query={list}>
        {({ repositories }) =>
          repositories.length === 0 ? (
            <Empty title="No project yet">
              A coding agent’s session names the folder that it worked in. A chat names none.
            </Empty>
          ) : (
            <ul className="rows">
              {repositories
                .toSorted((a, b) => b.sessions - a.sessions)
                .map(({ name, sessions, folders }) => (
                  <li className="linked stack tight" key={name}>
                    <Link className="title" href={to('project', { id: name })}>
                      {folderName(name)}
                    </Link>
                    <div className="meta">
                      <span>{name}</span>
                      <span>{count(sessions, 'session')}</span>
                      {folders.length > 1 && <span>{count(folders.length, 'folder')}</span>}
                    </div>
                  </li>
                ))}
            </ul>
          )
        }
      </Loaded>
      {Number(list.data?.repositories.length) > 1 && (
        <IfWritable>
          <Fold label="Are two of these one repository?">
            <Command>{commandLine(['repo', 'link', 'FOLDER', 'REPOSITORY'])}</Command>
          </Fold>
        </IfWritable>
      )}
    </Page>
  );
}
