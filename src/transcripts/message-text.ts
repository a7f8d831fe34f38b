import { asString, isObject, type JsonObject } from './input/json.ts';
import type { Content, Role } from './types.ts';

export interface MessageText {
  /** What was said, attachments included. */
  speech: string;
  /** Tool calls and their results. */
  tool: string;
}

const SPEECH_PARTS = new Set(['text', 'input_text', 'output_text', 'file']);
const TOOL_PART = /tool|function/;
/** Fields of a tool part that hold what was asked and answered, in our own and in the providers' spellings. */
const TOOL_FIELDS = ['toolName', 'name', 'input', 'args', 'arguments', 'output', 'result', 'content', 'errorText'];
const BINARY_PARTS = new Set(['image', 'image_url', 'image-data', 'file-data', 'media', 'base64']);

function collectValues(value: unknown, into: string[]): void {
  if (typeof value === 'string' || typeof value === 'number') into.push(String(value));
  else if (Array.isArray(value)) for (const item of value) collectValues(item, into);
  else if (isObject(value) && !BINARY_PARTS.has(String(value.type))) {
    for (const [key, field] of Object.entries(value)) if (key !== 'type') collectValues(field, into);
  }
}

/** The searchable text of a message. Thinking and injected context are left out. */
export function messageText({ role, content }: { role: Role | null; content: Content }): MessageText {
  const tool: string[] = [];
  const speech: string[] = role === 'tool' ? tool : [];
  if (typeof content === 'string') speech.push(content);
  else {
    for (const part of content as JsonObject[]) {
      const type = String(part.type);
      if (SPEECH_PARTS.has(type)) speech.push(asString(part.text) ?? '');
      else if (TOOL_PART.test(type)) {
        // A result's tool name would make every result of that tool match it.
        const fields = type === 'tool-result' ? ['output', 'result'] : TOOL_FIELDS;
        for (const field of fields) collectValues(part[field], tool);
      }
    }
  }
  return {
    speech: role === 'tool' ? '' : speech.filter(Boolean).join('\n\n'),
    tool: tool.filter(Boolean).join('\n'),
  };
}

/** Speech, then tool text. Passages are ranges of this string. */
export function joinText({ speech, tool }: MessageText): string {
  return speech && tool ? `${speech}\n\n${tool}` : speech || tool;
}
