import type { JsonObject } from './input/json.ts';
import type { Message } from './types.ts';

/** Rewrites what the speaker wrote, part by part. Gives the message itself if nothing changed. */
export function mapSpokenText<Said extends Message>(message: Said, rewrite: (text: string) => string): Said {
  const { role, content } = message;
  if (role === 'tool') return message;
  if (typeof content === 'string') {
    const text = rewrite(content);
    return text === content ? message : { ...message, content: text };
  }
  const parts = (content as JsonObject[]).map((part) => {
    if (typeof part.text !== 'string' || !/^(?:input_|output_)?text$/.test(String(part.type))) return part;
    const text = rewrite(part.text);
    return text === part.text ? part : { ...part, text };
  });
  return parts.every((part, index) => part === content[index]) ? message : { ...message, content: parts };
}
