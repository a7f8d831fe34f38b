import { execFileSync } from 'node:child_process';
import type { Service } from './service.ts';

/** Of the service and its workers. */
export function residentMegabytes({ pid }: Service): number {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const processes = lines.map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number]);
  const tree = new Set([pid]);
  let kilobytes = 0;
  for (const member of tree) {
    for (const [id, parent, resident] of processes) {
      if (parent === member) tree.add(id);
      if (id === member) kilobytes += resident;
    }
  }
  return kilobytes / 1024;
}
