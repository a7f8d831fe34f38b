import { join } from 'node:path';
import { asObject, asString } from '../../input/json.ts';
import type { TailFormat } from '../../tails/tail-format.ts';
import type { Format } from '../format.ts';
import { nested } from '../usual-folders.ts';
import { isCodex, readCodex } from './read-codex.ts';
import { lineOf } from './rollout-line.ts';

/** A tail starts with a turn or after a model call. It carries the metadata, the turn, the model and the token total. */
const tail: TailFormat = {
  read: readCodex,

  follow(carried) {
    let followsCall = false;
    return (record, at) => {
      const { type, payload } = lineOf(record);
      const opensTurn = type === 'turn_context' || payload.type === 'task_started';
      if (type === 'session_meta' && !carried.has('session')) carried.set('session', at);
      if (opensTurn && asString(payload.turn_id)) carried.set('turn', at);
      if (opensTurn && asString(payload.model)) carried.set('model', at);
      const mayStart = opensTurn || followsCall;
      const { total_token_usage, last_token_usage } = asObject(payload.info);
      followsCall = payload.type === 'token_count' && (total_token_usage ?? last_token_usage) !== undefined;
      if (followsCall) carried.set('tokens', at);
      return mayStart;
    };
  },

  reachesBack: (tail) =>
    tail.map(lineOf).some(({ type, payload }) => type === 'compacted' || payload.type === 'thread_rolled_back'),

  lostHeader: ({ type, payload }, { id, project }) =>
    payload && type !== 'session_meta'
      ? { type: 'session_meta', payload: { id, cwd: project ?? undefined } }
      : undefined,
};

export const codex: Format = {
  listedAs: 'agent',
  readers: [{ layout: 'log', matches: isCodex, read: readCodex }],
  tail,
  folders: ({ folder, home }) =>
    ['sessions', 'archived_sessions'].map((name) => ({
      folder: join(folder('CODEX_HOME', home, '.codex'), name),
      layouts: nested([], 3, /^rollout-.*\.jsonl(?:\.zst)?$/),
    })),
};
