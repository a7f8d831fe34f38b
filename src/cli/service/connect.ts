import { retry } from '../../client/retry.ts';
import { announcedUrl } from '../../store/announcement.ts';
import { DataFolder, FolderInUse } from '../../store/data-folder.ts';
import type { Settings } from '../../store/settings.ts';
import { showDownload } from '../terminal/download-progress.ts';
import { tell } from '../terminal/output.ts';

const POLL_MS = 100;
const EXPLAIN_AFTER_MS = 5000;
const GIVE_UP_AFTER_MS = 120_000;

export interface Endpoint {
  url: string;
  /** Present when this process runs the service. */
  close?: () => Promise<void>;
}

async function startOwnService(settings: Settings): Promise<Endpoint> {
  // Try the lock first: the service's modules are slow to load, and not needed when another process runs it.
  new DataFolder(settings.data).release();
  const { startService } = await import('../../service/start-service.ts');
  const logLevel = settings.logLevel === 'info' ? 'warn' : settings.logLevel;
  return startService(
    { ...settings, host: '127.0.0.1', port: 0, logLevel },
    { passive: true, onDownload: showDownload, waitForDownloads: true },
  );
}

/** The service that holds the data folder. When there is none, this process becomes it. */
export function connect(settings: Settings): Promise<Endpoint> {
  const attempt = (): Promise<Endpoint> =>
    startOwnService(settings).catch((error: unknown) => {
      const url = error instanceof FolderInUse && announcedUrl(settings.data);
      if (url) return { url };
      throw error;
    });
  return retry(attempt, {
    delayAfter(error, { retries }) {
      const waited = retries * POLL_MS;
      if (!(error instanceof FolderInUse) || waited >= GIVE_UP_AFTER_MS) return false;
      if (waited === EXPLAIN_AFTER_MS)
        tell(`Waiting for the process that has ${settings.data} open to start listening.`);
      return POLL_MS;
    },
  });
}
