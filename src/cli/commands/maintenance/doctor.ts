import type { CommonFlags } from '../../flags.ts';
import { withConnection } from '../../service/with-connection.ts';
import { print, printJson } from '../../terminal/output.ts';
import { plainLine } from '../../terminal/plain-text.ts';

export function doctor(flags: CommonFlags & { dryRun?: boolean }): Promise<void> {
  const { dryRun, json } = flags;
  return withConnection(flags, async (connection) => {
    const report = await connection.call((client) => client.doctor({ dryRun }));
    if (!report.healthy) process.exitCode = 2;
    if (json) return printJson(report);
    for (const { space, detail, repaired } of report.faults) {
      print(plainLine(`${repaired ? 'Repaired' : 'Found'}${space === undefined ? '' : ` in ${space}`}: ${detail}`));
    }
    if (report.healthy) print('The archive and the index are sound.');
    else if (dryRun) print('Nothing was changed. Run it without --dry-run to repair.');
    else print('This cannot be repaired. Restore a backup into another folder, or export what can still be read.');
  });
}
