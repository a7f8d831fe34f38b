import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Client, Repository, RepositoryList } from '../../client/index.ts';
import type { CommonFlags } from '../flags.ts';
import { projectFilter } from '../project-filter.ts';
import { reportCheckouts } from '../service/report-checkouts.ts';
import { withConnection } from '../service/with-connection.ts';
import { formatCount } from '../terminal/format.ts';
import { print, printJson, tell } from '../terminal/output.ts';
import { plainLine } from '../terminal/plain-text.ts';

const REASONS = {
  user: 'linked by you',
  git: 'from git',
  log: "from the log's remote",
  push: 'from a push',
  path: 'by its path',
};

/** A folder that is here may be named as in any other command. Anything else may be a remote, a name or a folder that is gone. */
const placeOf = (given: string): string => (existsSync(given) ? resolve(given) : projectFilter(given));

function printRepository({ name, sessions, folders }: Repository): void {
  print(`${plainLine(name)}: ${formatCount(sessions, 'session')}`);
  if (folders.length === 1 && folders[0]?.path === name) return;
  for (const { path, sessions: held, source } of folders) {
    print(`  ${plainLine(path)}: ${formatCount(held, 'session')}${source ? `, ${REASONS[source]}` : ''}`);
  }
}

function show(
  flags: CommonFlags,
  request: (client: Client) => Promise<RepositoryList>,
  ifNone = 'No session, fact or checkpoint names such a project.',
): Promise<void> {
  return withConnection(flags, async (connection) => {
    const list = await connection.call(request);
    if (flags.json) return printJson(list);
    list.repositories.forEach(printRepository);
    if (list.repositories.length === 0) tell(ifNone);
  });
}

export function listRepositories(flags: CommonFlags & { project?: string }): Promise<void> {
  return show(flags, (client) => client.listRepositories({ project: flags.project && projectFilter(flags.project) }));
}

export function linkFolder(folder: string, repository: string, flags: CommonFlags): Promise<void> {
  const link = { folder: placeOf(folder), partOf: placeOf(repository) };
  return show(flags, async (client) => {
    await reportCheckouts(client, [link.partOf]);
    await client.linkFolders({ links: [link] });
    return client.listRepositories({ project: link.folder });
  });
}

export function unlinkFolder(folder: string, flags: CommonFlags): Promise<void> {
  return show(
    flags,
    async (client) => {
      await client.unlinkFolder(placeOf(folder));
      return client.listRepositories({ project: placeOf(folder) });
    },
    'The link is removed.',
  );
}

export function scanRepositories(flags: CommonFlags): Promise<void> {
  return show(flags, async (client) => {
    const { repositories } = await client.listRepositories();
    await reportCheckouts(
      client,
      repositories.flatMap(({ folders }) => folders.map(({ path }) => path)),
    );
    return client.scanRepositories();
  });
}
