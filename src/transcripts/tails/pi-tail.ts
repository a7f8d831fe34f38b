import { asObject } from '../input/json.ts';
import { readPi } from '../readers/pi/read-pi.ts';
import { leavesTree, type TailFormat } from './tail-format.ts';

/** A tail starts with a reply, and carries the header. */
export const piTail: TailFormat = {
  read: readPi,

  follow: (carried) => (record, at) => {
    if (record.type === 'session' && !carried.has('session')) carried.set('session', at);
    return record.type === 'message' && asObject(record.message).role === 'assistant';
  },

  reachesBack: (tail) => leavesTree(tail, 'id', 'parentId') || tail.some(({ type }) => type === 'compaction'),
};
