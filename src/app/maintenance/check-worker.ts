import Sqlite from 'better-sqlite3';
import { type ArchiveFaults, checkArchive } from '../../archive/maintenance/check-archive.ts';
import { serveCalls } from '../../support/serve-calls.ts';

const api = {
  check(path: string): ArchiveFaults {
    const client = new Sqlite(path, { readonly: true });
    try {
      return checkArchive(client);
    } finally {
      client.close();
    }
  },
};
export type CheckWorkerApi = typeof api;
serveCalls(api);
