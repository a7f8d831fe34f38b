import { startService } from '../../http/start-service.ts';
import type { CommonFlags } from '../flags.ts';
import { settingsOf } from '../settings-of.ts';
import { showDownload } from '../terminal/download-progress.ts';
import { tell } from '../terminal/output.ts';
import { Progress } from '../terminal/progress.ts';

/** Resolves on the first signal. A second one ends the process at once, as it does by default. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

export async function serve(flags: CommonFlags): Promise<void> {
  const settings = settingsOf(flags);
  try {
    const service = await startService(settings, { onDownload: showDownload });
    const stopped = stopSignal();
    tell(`Threadkeep is listening on ${service.url} with its data in ${settings.data}`);
    await stopped;
    await service.close();
  } finally {
    Progress.endAll();
  }
}
