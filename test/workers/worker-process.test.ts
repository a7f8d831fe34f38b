import { setTimeout as sleep } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { WorkerProcess } from '../../src/support/worker-process.ts';

const soon = { timeout: 30_000 };

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** `short` names the methods whose deadline is `deadlineMs`. The others may take their time, as starting does. */
async function started(onTestFinished, { short = [], deadlineMs = 1000, ...options } = {}) {
  const worker = new WorkerProcess({
    script: '../test/workers/trial-worker.js',
    deadlineMs: (method) => (short.includes(method) ? deadlineMs : 60_000),
    ...options,
  });
  onTestFinished(() => worker.close());
  return { worker, pid: await worker.call('pid') };
}

describe.concurrent('a worker', () => {
  test.for(['spin', 'waitForEver'])('is replaced when a call does not end: %s', async (method, t) => {
    const { worker, pid } = await started(t.onTestFinished, { short: [method] });
    await t.expect(worker.call(method)).rejects.toThrow('The trial worker made no progress for 1 s');
    t.expect(await worker.call('pid')).not.toBe(pid);
    await t.expect.poll(() => isAlive(pid), soon).toBe(false);
  });

  test('gets more time for work that was too slow', async (t) => {
    const { worker } = await started(t.onTestFinished, { short: ['slow'], deadlineMs: 500 });
    await t.expect(worker.call('slow', 60_000)).rejects.toThrow('for 0.5 s');
    await t.expect(worker.call('slow', 60_000)).rejects.toThrow('for 1 s');
  });

  test('is left alone while it reports progress', async (t) => {
    const { worker } = await started(t.onTestFinished, { short: ['report'], deadlineMs: 2000 });
    t.expect(await worker.call('report', 30)).toBe('done');
  });

  test('still has a pulse while its event loop is blocked', async (t) => {
    const { worker, pid } = await started(t.onTestFinished);
    const blocked = worker.call('block', 4000);
    await sleep(2500);
    await t.expect.poll(() => worker.running.trouble, { timeout: 1200 }).toBeUndefined();
    t.expect(await blocked).toBe(pid);
  });

  test.skipIf(process.platform === 'win32')('is reported while it is stopped, and kept if it goes on', async (t) => {
    const { worker, pid } = await started(t.onTestFinished);
    process.kill(pid, 'SIGSTOP');
    await t.expect.poll(() => worker.running.trouble, soon).toBe('The trial worker is not responding.');
    process.kill(pid, 'SIGCONT');
    await t.expect.poll(() => worker.running.trouble, soon).toBeUndefined();
    t.expect(await worker.call('pid')).toBe(pid);
  });

  test('stays through the pauses of a session, and ends when it is idle after that', async (t) => {
    const { worker } = await started(t.onTestFinished, { background: true, idleExitMs: 20 });
    const pid = await worker.session(async (session) => {
      const first = await session.call('pid');
      await worker.call('pid');
      await sleep(300);
      t.expect(await session.call('pid')).toBe(first);
      return first;
    });
    await t.expect.poll(() => isAlive(pid), soon).toBe(false);
  });

  test('never passes a session on to its replacement', async (t) => {
    const { worker, pid } = await started(t.onTestFinished, { repeatsCalls: true });
    await worker.session(async (session) => {
      await session.call('pid');
      process.kill(pid, 'SIGKILL');
      t.expect(await worker.call('pid')).not.toBe(pid);
      await t.expect(session.call('pid')).rejects.toThrow('The trial worker ended');
    });
  });
});

test("a parent's blocked event loop, like a sleeping machine, is not held against a worker", async (t) => {
  const { worker, pid } = await started(t.onTestFinished, { short: ['block'], deadlineMs: 1500 });
  const call = worker.call('block', 2100);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
  t.expect(await call).toBe(pid);
});
