import type { SpaceStatus } from '../../client/index.ts';
import type { CommonFlags } from '../flags.ts';
import { withConnection } from '../service/with-connection.ts';
import { table } from '../terminal/layout.ts';
import { paint, print, printJson, tell, warn } from '../terminal/output.ts';
import { plainLine } from '../terminal/plain-text.ts';

const HEAD = ['SPACE', 'SESSIONS', 'MESSAGES', 'SUMMARIES', 'TO INDEX', 'TO EMBED'];

function rowOf({ space, sessions, messages, summaries, backlog }: SpaceStatus): string[] {
  const counts = [sessions, messages, summaries, backlog.keywords, backlog.vectors];
  return [space, ...counts.map((count) => count.toLocaleString('en'))];
}

export function status(flags: CommonFlags): Promise<void> {
  return withConnection(flags, async (connection) => {
    const whole = await connection.call((client) => client.status());
    const spaces = flags.space === undefined ? whole.spaces : [await connection.call((client) => client.spaceStatus())];
    if (flags.json) return printJson({ ...whole, spaces });
    const { serviceUrl, remoteUrl, settings } = connection;
    const facts = {
      Version: whole.version,
      Service: serviceUrl ? `running at ${serviceUrl}` : 'not running',
      Data: remoteUrl ? undefined : settings.data,
      Model: whole.model,
    };
    for (const [name, value] of Object.entries(facts))
      if (value) print(`${paint('dim', name.padEnd(9))}${plainLine(value)}`);
    print();
    print(spaces.length > 0 ? table(HEAD, spaces.map(rowOf)) : 'Nothing is stored yet.');
    for (const trouble of [...whole.errors, ...(whole.warnings ?? [])]) warn(trouble);
    for (const { space, advice } of spaces) if (advice) tell(`\n${plainLine(`${space}: ${advice}`)}`);
    if (!serviceUrl && spaces.some(({ backlog }) => backlog.keywords + backlog.vectors > 0)) {
      tell('\n"threadkeep serve" or the next "threadkeep import" works off the backlog.');
    }
  });
}
