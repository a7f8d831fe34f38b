import { findPoints } from '../../audit/omissions/find-points.ts';
import type { Point } from '../../audit/omissions/types.ts';
import type { SourceMessage } from '../../audit/types.ts';
import { spokenText } from '../../statements/statement.ts';
import { WorkerProcess } from '../../support/worker-process.ts';
import type { PointsWorkerApi } from './points-worker.ts';

/** Up to this many characters of speech, reading them takes less time than starting a process. */
const READ_IN_PLACE = 50_000;

/** The finders don't pause, so a long conversation is read in a process of its own, where no query waits for it. */
export async function findPointsInWorker(messages: SourceMessage[], signal?: AbortSignal): Promise<Point[]> {
  signal?.throwIfAborted();
  if (messages.reduce((sum, message) => sum + spokenText(message).length, 0) <= READ_IN_PLACE)
    return findPoints(messages);
  const worker = new WorkerProcess<PointsWorkerApi>({
    script: 'features/audits/points-worker.js',
    background: true,
    repeatsCalls: true,
    deadlineMs: () => 5 * 60_000,
  });
  const stop = (): Promise<void> => worker.close();
  signal?.addEventListener('abort', stop);
  try {
    return await worker.call('findPoints', messages);
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    signal?.removeEventListener('abort', stop);
    await stop();
  }
}
