import { existsSync, rmSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { startService } from '../../service/start-service.ts';
import { announcedUrl } from '../../store/announcement.ts';
import { SLOW_HEAP_GROWTH } from '../../support/worker-child.ts';
import type { CommonFlags } from '../flags.ts';
import { markerPath } from '../service/background-files.ts';
import { stopSignal } from '../service/stop-signal.ts';
import { whenFolderIsFree } from '../service/when-folder-is-free.ts';
import { settingsOf } from '../settings-of.ts';
import { showDownload } from '../terminal/download-progress.ts';
import { tell } from '../terminal/output.ts';
import { Progress } from '../terminal/progress.ts';

/** How long to wait for a service that is starting or stopping. */
const MAX_WAIT_MS = 20_000;
/** A background service writes its marker just after its address. */
const MARKER_MS = 200;

/** Asks a background service that holds the folder to stop, then runs `start`. Other services are left running. */
function replaceBackgroundService<Started>(data: string, start: () => Promise<Started>): Promise<Started> {
  let dismissed: string | undefined;
  let silentAt = 0;
  return whenFolderIsFree(start, (waitedMs) => {
    const url = announcedUrl(data);
    if (url && existsSync(markerPath(data))) {
      tell('Taking over from the background service. Open agents move along by themselves.');
      rmSync(markerPath(data), { force: true });
      dismissed = url;
    }
    if (url && url !== dismissed) return waitedMs - silentAt < MARKER_MS;
    silentAt = waitedMs;
    return waitedMs < MAX_WAIT_MS;
  });
}

export async function serve(flags: CommonFlags & { readOnly?: boolean }): Promise<void> {
  // Replaced LanceDB tables, too, are freed only when garbage is collected.
  setFlagsFromString(SLOW_HEAP_GROWTH);
  const given = settingsOf(flags);
  const settings = { ...given, readOnlyNode: flags.readOnly ?? given.readOnlyNode };
  try {
    const service = await replaceBackgroundService(settings.data, () =>
      startService(settings, { onDownload: showDownload }),
    );
    const stopped = stopSignal();
    const source = settings.readOnlyNode ? `to read ${settings.indexUrl}` : `with its data in ${settings.data}`;
    tell(`Threadkeep is listening on ${service.url} ${source}`);
    await stopped;
    await service.close();
  } finally {
    Progress.endAll();
  }
}
