// Loaded into each worker before its script. It tells the parent's `Watchdog` that the process is running.
// The beats come from a thread, because a healthy worker's event loop may be blocked for minutes.
import { writeSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';
import { PULSE } from './watchdog.ts';

function beat(): void {
  try {
    writeSync(PULSE.fd, '.');
  } catch (error) {
    // The parent has died, which a blocked event loop would never notice.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') process.kill(process.pid, 'SIGKILL');
  }
}

beat();
if (isMainThread) new Worker(new URL(import.meta.url), { execArgv: [] }).unref();
else setInterval(beat, PULSE.everyMs);
