import type { SessionInfo } from '../../client/index.ts';
import type { CommonFlags } from '../flags.ts';
import { projectFilter } from '../project-filter.ts';
import { withConnection } from '../service/with-connection.ts';
import { quote } from '../terminal/command-line.ts';
import { timeFormat } from '../terminal/format.ts';
import { joinDetails, table } from '../terminal/layout.ts';
import { print, printJson, tell } from '../terminal/output.ts';

interface SessionsFlags extends CommonFlags {
  project?: string;
  source?: SessionInfo['source'];
  limit?: number;
  cursor?: string;
}

const SHORT_ID = 13;

/** On a terminal, long ids give way to titles. Each keeps enough to tell it from the others on the page. */
function shortIds(ids: string[]): Map<string, string> {
  const sorted = ids.toSorted();
  return new Map(
    sorted.map((id, index) => {
      const neighbors = [sorted[index - 1], sorted[index + 1]];
      let length = SHORT_ID;
      while (length < id.length && neighbors.some((other) => other?.startsWith(id.slice(0, length)))) length++;
      return [id, process.stdout.isTTY && id.length > length + 8 ? id.slice(0, length) : id];
    }),
  );
}

export function listSessions(flags: SessionsFlags): Promise<void> {
  return withConnection(flags, async (connection) => {
    const { project, source, limit, cursor } = flags;
    const query = { project: project && projectFilter(project), source, limit, cursor };
    const page = await connection.call((client) => client.listSessions(query));
    if (flags.json) return printJson(page);
    if (page.sessions.length === 0)
      return tell(`No ${project || source ? 'such ' : ''}sessions in the space "${connection.space}".`);
    const time = timeFormat(connection.settings.timeZone);
    const ids = shortIds(page.sessions.map(({ id }) => id));
    const rows = page.sessions.map((session) => [
      ids.get(session.id) ?? session.id,
      time(session.updatedAt),
      session.source,
      String(session.messageCount),
      joinDetails([session.title, session.project]),
    ]);
    print(table(['ID', 'UPDATED', 'SOURCE', 'MSGS', 'TITLE · PROJECT'], rows));
    if (page.nextCursor) tell(`For more, add --cursor ${quote(page.nextCursor)}`);
  });
}
