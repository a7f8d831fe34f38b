import { asNumber, asObject, asString, isObject, type JsonObject } from '../../input/json.ts';
import type { KnownPart, Message } from '../../types.ts';

export const PARENT_AGENT = 'parent agent';
const DATA_URL = /data:[\w.+-]{1,40}\/[\w.+-]{1,80};base64,[\w+/=]+/g;

/** A message whose parts are not yet folded into its content. */
export interface Draft extends Omit<Message, 'content'> {
  parts: KnownPart[];
}

/** No part for blank text. */
export function textParts(type: 'text' | 'reasoning' | 'context', text: unknown): KnownPart[] {
  return typeof text === 'string' && text.trim() !== '' ? [{ type, text }] : [];
}

/** Content as a list of blocks, whether it is written as a string, one block or a list of either. */
export function blocksOf(content: unknown): JsonObject[] {
  return (Array.isArray(content) ? content : [content])
    .map((block) => (typeof block === 'string' ? { type: 'text', text: block } : block))
    .filter(isObject);
}

export function textOf(content: unknown): string {
  return blocksOf(content)
    .flatMap((block) => asString(block.text) ?? [])
    .join('\n');
}

/** A tool's output as text. A block without text, such as an image, leaves its type in brackets. */
function outputOf(content: unknown): string {
  return blocksOf(content)
    .map((block) => (typeof block.text === 'string' ? block.text : `[${asString(block.type) ?? 'data'}]`))
    .join('\n')
    .replace(DATA_URL, '[binary data]');
}

export function toolCall(id: unknown, name: unknown, input: unknown): KnownPart {
  return { type: 'tool-call', toolCallId: asString(id), toolName: asString(name) ?? 'unknown', input: input ?? {} };
}

export function toolResult(id: unknown, name: unknown, output: unknown, failed = false): KnownPart {
  const isError = failed || undefined;
  return { type: 'tool-result', toolCallId: asString(id), toolName: asString(name), output: outputOf(output), isError };
}

/** What the speaker said, without context, thinking or tools. */
export function speechOf(parts: KnownPart[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
}

/** Reads token counts from a usage object; a missing count is zero. */
export function tokenCounter(usage: unknown): (field: string) => number {
  return (field) => Math.max(0, Math.round(asNumber(asObject(usage)[field]) ?? 0));
}

/** Undefined for a draft with no parts. Context alone is nobody's speech, whichever role carried it. */
export function toMessage({ parts, superseded, ...fields }: Draft): Message | undefined {
  if (parts.length === 0) return undefined;
  const content = parts.every((part) => part.type === 'text') ? speechOf(parts) : parts;
  const message: Message = { ...fields, content, ...(superseded && { superseded }) };
  return parts.every((part) => part.type === 'context') ? { ...message, role: 'system', name: undefined } : message;
}
