import { execFileSync } from 'node:child_process';
import type { Service } from './service.ts';

interface ResidentProcess {
  pid: number;
  parent: number;
  megabytes: number;
  command: string;
}

/** The service and its workers. */
export function processTree({ pid }: Service): ResidentProcess[] {
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' });
  const processes = listing
    .trim()
    .split('\n')
    .map((line) => {
      const [id, parent, kilobytes, ...command] = line.trim().split(/\s+/);
      return {
        pid: Number(id),
        parent: Number(parent),
        megabytes: Number(kilobytes) / 1024,
        command: command.join(' '),
      };
    });
  const tree = processes.filter((each) => each.pid === pid);
  for (const member of tree) tree.push(...processes.filter(({ parent }) => parent === member.pid));
  return tree;
}

/** Of the service and its workers. */
export function residentMegabytes(service: Service): number {
  return processTree(service).reduce((sum, { megabytes }) => sum + megabytes, 0);
}
