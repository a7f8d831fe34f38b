import { asObject } from '../../input/json.ts';
import { hasParentOutside, type TailFormat } from '../../tails/tail-format.ts';
import type { Format } from '../format.ts';
import { ANY, JSONL, NOTE, nested } from '../usual-folders.ts';
import { isPi, readPi } from './read-pi.ts';

/** A tail starts with a reply, and carries the header. */
const tail: TailFormat = {
  read: readPi,

  follow: (carried) => (record, at) => {
    if (record.type === 'session' && !carried.has('session')) carried.set('session', at);
    return record.type === 'message' && asObject(record.message).role === 'assistant';
  },

  reachesBack: (tail) => hasParentOutside(tail, 'id', 'parentId') || tail.some(({ type }) => type === 'compaction'),

  lostHeader: (first, { id, project }) =>
    'parentId' in first && first.type !== 'session'
      ? { type: 'session', version: 3, id, cwd: project ?? '', timestamp: first.timestamp }
      : undefined,
};

export const pi: Format = {
  listedAs: 'agent',
  readers: [{ layout: 'log', matches: isPi, read: readPi }],
  tail,
  folders({ folder, home }) {
    const root = folder('PI_CODING_AGENT_DIR', home, '.pi', 'agent');
    return [{ folder: folder('PI_CODING_AGENT_SESSION_DIR', root, 'sessions'), layouts: nested([], 1, JSONL) }];
  },
};

/** OpenClaw writes pi's logs, and the reader tells the two apart. */
export const openClaw: Format = {
  ...pi,
  folders({ folder, home }) {
    const base = folder('OPENCLAW_HOME', home);
    const roots = new Set([
      folder('OPENCLAW_STATE_DIR', base, '.openclaw'),
      folder('CLAWDBOT_STATE_DIR', base, '.clawdbot'),
    ]);
    const layouts = [
      [/^agents$/, ANY, /^sessions$/, /\.jsonl(?:$|\.(?:reset|deleted)\.)/],
      [/^agents$/, ANY, /^agent$/, /^openclaw-agent\.sqlite$/],
      [/^workspace/, /^memory\.md$/i],
      ...nested([/^workspace/, /^memory$/], 2, NOTE),
    ];
    return [...roots].map((root) => ({ folder: root, layouts }));
  },
};
