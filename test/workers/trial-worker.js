// A worker that misbehaves on request.
import { setTimeout as sleep } from 'node:timers/promises';
import { sendEvent, serveCalls } from '../../dist/support/serve-calls.js';

function block(ms) {
  for (const end = Date.now() + ms; Date.now() < end; )
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  return process.pid;
}

serveCalls({
  pid: () => process.pid,
  block,
  spin: () => block(Infinity),
  waitForEver: () => new Promise(() => {}),
  slow: (ms) => sleep(ms, 'done'),
  async report(times) {
    for (let time = 0; time < times; time++) sendEvent(await sleep(100));
    return 'done';
  },
});
