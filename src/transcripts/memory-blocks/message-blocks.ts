import { mapSpokenText } from '../map-spoken-text.ts';
import type { Message } from '../types.ts';
import { findMemoryBlocks, type MemoryBlock, withoutBlocks } from './find-blocks.ts';

/** A reply's last block. In a user's or system message, such a block is an example or a quotation. */
export function memoryBlockOf(message: Message): MemoryBlock | undefined {
  let last: MemoryBlock | undefined;
  if (message.role !== 'assistant') return last;
  mapSpokenText(message, (text) => {
    last = findMemoryBlocks(text).at(-1) ?? last;
    return text;
  });
  return last;
}

/** A block is a summary, so it is neither summarised nor taken as evidence. */
export function withoutMemoryBlocks<Said extends Message>(message: Said): Said {
  if (message.role !== 'assistant') return message;
  return mapSpokenText(message, (text) => withoutBlocks(text, findMemoryBlocks(text)));
}
