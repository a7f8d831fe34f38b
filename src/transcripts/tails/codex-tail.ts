import { asObject, asString } from '../input/json.ts';
import { readCodex } from '../readers/codex/read-codex.ts';
import { lineOf } from '../readers/codex/rollout-line.ts';
import type { TailFormat } from './tail-format.ts';

/** A tail starts with a turn or after a model call. It carries the metadata, the turn, the model and the token total. */
export const codexTail: TailFormat = {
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
};
