// A real `threadkeep serve`, in a process group of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** The processes of a group that can still do anything. */
export function runningIn(group) {
  const rows = execFileSync('ps', ['-A', '-o', 'pgid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return rows.map((row) => row.trim().split(/\s+/)).filter(([id, state]) => Number(id) === group && state[0] !== 'Z')
    .length;
}

/** Serves `root`/data, with none of the user's settings but where models are kept. */
export function startService(root) {
  const config = join(root, 'config.json');
  writeFileSync(config, '{"entailer": "none"}');
  const env = Object.entries(process.env).filter(([name]) => !/^THREADKEEP_(?!MODEL_DIR$)/.test(name));
  const child = spawn(
    process.execPath,
    [MAIN, 'serve', '--port', '0', '--data', join(root, 'data'), '--config', config],
    {
      env: Object.fromEntries(env),
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  const service = { pid: child.pid, log: '', exited: once(child, 'exit') };
  service.listening = new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (text) => {
      service.log += text;
      const url = /listening on (\S+) /.exec(text)?.[1];
      if (url) resolve(url);
    });
    child.once('close', () => reject(new Error(`The service did not start: ${service.log}`)));
  });
  service.listening.catch(() => {});
  service.kill = (whom) => {
    if (runningIn(child.pid) > 0) process.kill(whom === 'group' ? -child.pid : child.pid, 'SIGKILL');
    return service.exited;
  };
  return service;
}
