import type { CommonFlags } from '../../flags.ts';
import { withConnection } from '../../service/with-connection.ts';
import { timeFormat } from '../../terminal/format.ts';
import { print, printJson, tell } from '../../terminal/output.ts';
import { describeCounts } from './describe-counts.ts';

export function deletions(flags: CommonFlags & { lift?: number; cursor?: string }): Promise<void> {
  const { lift, cursor } = flags;
  return withConnection(flags, async (connection) => {
    if (lift !== undefined) {
      await connection.call((client) => client.liftDeletion(lift));
      return tell(`Lifted deletion ${lift}. Importing its files again brings back what they hold.`);
    }
    const page = await connection.call((client) => client.listDeletions({ cursor }));
    if (flags.json) return printJson(page);
    const time = timeFormat(connection.settings.timeZone);
    for (const { id, createdAt, kind, counts } of page.deletions) {
      print(`${id}  ${time(createdAt)}  ${kind}: ${describeCounts(counts)}`);
    }
    if (page.deletions.length === 0) tell('No deletion is in force.');
    if (page.erasing) tell('Erasing from disk is not finished yet.');
    if (page.nextCursor) tell(`There are more: add --cursor ${page.nextCursor}`);
  });
}
