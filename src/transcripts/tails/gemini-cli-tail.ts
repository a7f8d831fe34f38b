import { asObject, asString } from '../input/json.ts';
import { readGeminiLog } from '../readers/gemini-cli/read-gemini-cli.ts';
import type { TailFormat } from './tail-format.ts';

/** A tail starts with a reply. It carries the header, and the lines that set the session's kind and title. */
export const geminiCliTail: TailFormat = {
  read: readGeminiLog,

  follow(carried) {
    let lastId: unknown;
    return (record, at) => {
      if (!asString(record.id)) {
        const fields = asObject(record.$set ?? record);
        if (!carried.has('session')) carried.set('session', at);
        if (fields.kind !== undefined && !carried.has('kind')) carried.set('kind', at);
        if (fields.summary !== undefined) carried.set('title', at);
        return false;
      }
      const isNewReply = record.type === 'gemini' && record.id !== lastId;
      lastId = record.id;
      return isNewReply;
    };
  },

  reachesBack: (tail) => tail.some((record) => '$rewindTo' in record || 'messages' in asObject(record.$set ?? record)),
};
