import { join } from 'node:path';
import { asObject, asString, type JsonObject } from '../../input/json.ts';
import type { TailFormat } from '../../tails/tail-format.ts';
import type { DocumentReader, Format } from '../format.ts';
import { ANY, nested } from '../usual-folders.ts';
import { isGeminiCli, readGeminiDocument, readGeminiLog } from './read-gemini-cli.ts';

/** A tail starts with a reply. It carries the header, and the lines that set the session's kind and title. */
const tail: TailFormat = {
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

  reachesBack: (tail) =>
    tail.some(
      (record) =>
        '$rewindTo' in record ||
        'removeIds' in asObject(record.$patch) ||
        'messages' in asObject(record.$set ?? record),
    ),

  lostHeader: (first, { id }) =>
    !('sessionId' in first) && ('$set' in first || 'id' in first)
      ? { sessionId: id, projectHash: '', startTime: first.timestamp }
      : undefined,
};

/** Before 0.39, a session was one JSON object. */
const documentReader: DocumentReader = {
  layout: 'document',
  matches: (fields) => isGeminiCli([fields]),
  isEntry: (value) => 'timestamp' in value && 'content' in value,
  async *read(items, times, fileName, fields) {
    const messages: JsonObject[] = [];
    for await (const item of items) {
      if (item.type === 'warning') yield item;
      if (item.type === 'item') messages.push(item.value);
    }
    yield* readGeminiDocument({ ...fields, messages }, fileName, times);
  },
};

export const geminiCli: Format = {
  listedAs: 'agent',
  readers: [{ layout: 'log', matches: isGeminiCli, read: readGeminiLog }, documentReader],
  tail,
  folders: ({ folder, home }) => [
    {
      folder: join(folder('GEMINI_CLI_HOME', home), '.gemini', 'tmp'),
      layouts: nested([ANY, /^chats$/], 1, /\.jsonl?$/),
    },
  ],
};
