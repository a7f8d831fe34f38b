import type { CommonFlags } from '../../flags.ts';
import { withConnection } from '../../service/with-connection.ts';
import { saveDownload } from './save-download.ts';

export function backup(path: string, flags: CommonFlags): Promise<void> {
  return withConnection(flags, (connection) => saveDownload(connection, { ...flags, path }, '/v1/backup'));
}
