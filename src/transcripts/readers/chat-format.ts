import type { FileTimes } from '../input/file-times.ts';
import type { JsonObject } from '../input/json.ts';
import type { JsonItem } from '../input/json-items.ts';
import type { TranscriptEvent } from '../types.ts';

/** A format whose entries, conversations or messages, may come in any JSON container. */
export interface ChatFormat {
  isEntry(value: JsonObject): boolean;
  read(items: AsyncIterable<JsonItem>, times: FileTimes, fileName: string): AsyncIterable<TranscriptEvent>;
}

/** The format of an export in which each entry is a whole conversation. */
export function exportFormat(
  isEntry: ChatFormat['isEntry'],
  readConversation: (conversation: JsonObject, times: FileTimes) => Iterable<TranscriptEvent>,
): ChatFormat {
  return {
    isEntry,
    async *read(items, times) {
      for await (const item of items) {
        if (item.type === 'warning') yield item;
        if (item.type !== 'item') continue;
        if (isEntry(item.value)) {
          for (const event of readConversation(item.value, times)) yield event;
          continue;
        }
        const name = nameOf(item.value.title ?? item.value.name);
        yield { type: 'warning', message: `${item.place} (${name}) holds no readable messages and was skipped` };
      }
    },
  };
}

/** A conversation's title, as a warning quotes it. */
export function nameOf(title: unknown): string {
  return typeof title === 'string' && title !== '' ? JSON.stringify(title.slice(0, 200)) : 'untitled';
}
