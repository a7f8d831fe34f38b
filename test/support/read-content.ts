import { readTranscript } from '../../src/transcripts/read-transcript.ts';
import type { Message } from '../../src/transcripts/types.ts';
import { collect, fileOf } from './transcript-file.ts';

/** Reads text or bytes as they are, and any other value as JSON. */
export function read(content: unknown, name = '', timeZone = 'UTC') {
  const raw = typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content);
  return collect(readTranscript({ ...fileOf(raw, name), timeZone }));
}

export const said = (messages: Message[]) => messages.map(({ role, content }) => [role, content]);

export const chatGptNode = (parent: string | null, role: string, text: string, fields = {}) => ({
  parent,
  message: { author: { role }, content: { content_type: 'text', parts: [text] }, ...fields },
});

export const chatGptChat = (title: string, text = `about ${title}`) => ({
  title,
  id: `id-${title}`,
  current_node: 'b',
  mapping: { a: chatGptNode(null, 'user', text), b: chatGptNode('a', 'assistant', 'Noted.') },
});
