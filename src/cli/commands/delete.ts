import { Problem } from '../../support/problem.ts';
import type { CommonFlags } from '../flags.ts';
import { findSession } from '../service/find-session.ts';
import { withConnection } from '../service/with-connection.ts';
import { tell } from '../terminal/output.ts';

export function deleteSession(id: string, flags: CommonFlags): Promise<void> {
  return withConnection(flags, async (connection) => {
    const found = await connection.call((client) => findSession(client, id));
    if (found !== id) throw new Problem(404, `A delete cannot be undone, so it needs the whole id: ${found}`);
    await connection.call((client) => client.deleteSession(id, { wait: true }));
    tell(`Erased the session ${id}. Importing its file again would bring it back.`);
  });
}
