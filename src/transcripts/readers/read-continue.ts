import { join } from 'node:path';
import { asArray, asObject, asString, isObject, type JsonObject } from '../input/json.ts';
import { blocksOf, type Draft, textOf, textParts, toolResult } from '../parts.ts';
import { pathOfUri } from '../project-marker.ts';
import { usageOf } from '../provider-message.ts';
import { readToolCall } from '../provider-parts.ts';
import type { KnownPart, Session, TranscriptEvent } from '../types.ts';
import { checkedParts, draftEvents } from './agent-logs/draft-events.ts';
import { UnknownTypes } from './agent-logs/unknown-types.ts';
import type { DocumentReader, Format } from './format.ts';

const isEntry = ({ message, contextItems }: JsonObject): boolean =>
  typeof asObject(message).role === 'string' && Array.isArray(contextItems);

function sessionOf({ sessionId, title, workspaceDirectory }: JsonObject, rewritten: boolean): Session {
  return {
    id: asString(sessionId),
    source: 'continue',
    title: /^(?:New|Untitled) Session$/.test(asString(title) ?? '') ? undefined : asString(title),
    project: pathOfUri(workspaceDirectory),
    rewritten,
  };
}

function resultOf({ toolCallId, toolCall, status, output }: JsonObject): KnownPart[] {
  const failed = status === 'errored' || status === 'canceled';
  if (!failed && status !== 'done') return [];
  const texts = asArray(output).map((item) => asObject(item).content);
  return [toolResult(toolCallId, asObject(asObject(toolCall).function).name, texts, failed)];
}

/** `answered` holds the calls whose results were read. The editor writes each result a second time, as a message. */
function draftsOf(entry: JsonObject, answered: Set<unknown>, unknown: UnknownTypes): Draft[] {
  const { role, content, toolCalls, toolCallId, usage } = asObject(entry.message);
  const blocks = blocksOf(content).map((block) => (block.type === 'imageUrl' ? { type: 'image' } : block));
  switch (role) {
    case 'system':
      return [{ role, parts: textParts('context', textOf(content)) }];
    case 'thinking':
      return [{ role: 'assistant', parts: textParts('reasoning', textOf(content)) }];
    case 'tool':
      return answered.has(toolCallId) ? [] : [{ role, parts: [toolResult(toolCallId, undefined, content)] }];
    case 'user': {
      const attached = asArray(entry.contextItems).flatMap((item) => textParts('context', asObject(item).content));
      return [{ role, parts: [...checkedParts(blocks, unknown), ...attached] }];
    }
    case 'assistant': {
      const states = asArray(entry.toolCallStates ?? [entry.toolCallState]).filter(isObject);
      const calls = states.length > 0 ? states.map(({ toolCall }) => toolCall) : asArray(toolCalls);
      const results = states.flatMap(resultOf);
      for (const result of results) if (result.type === 'tool-result') answered.add(result.toolCallId);
      const parts = [
        ...textParts('reasoning', asObject(entry.reasoning).text),
        ...checkedParts(blocks, unknown),
        ...calls.filter(isObject).map(readToolCall),
      ];
      const model = asString(asObject(usage).model ?? asObject(asArray(entry.promptLogs)[0]).modelTitle);
      return [
        { role, parts, model, usage: usageOf(asObject(usage)) },
        { role: 'tool', parts: results },
      ];
    }
    default:
      unknown.add(role);
      return [];
  }
}

const sessionFile: DocumentReader = {
  layout: 'document',
  matches: (fields, first) => (first ? isEntry(first) : 'sessionId' in fields && 'workspaceDirectory' in fields),
  isEntry,
  async *read(items, times, _fileName, fields) {
    const [answered, unknown] = [new Set<unknown>(), new UnknownTypes()];
    // Held until the first turn tells whether the CLI has replaced the history with its summary.
    let opening: TranscriptEvent[] | undefined = [];
    for await (const item of items) {
      if (item.type === 'warning') yield item;
      if (item.type !== 'item') continue;
      const { role, content } = asObject(item.value.message);
      const text = asString(item.value.conversationSummary);
      const events = text && text === content ? [] : [...draftEvents(...draftsOf(item.value, answered, unknown))];
      if (opening && role === 'system') {
        opening.push(...events);
        continue;
      }
      const isCompacted = opening !== undefined && text !== undefined && role === 'assistant';
      if (opening) {
        const session = { ...sessionOf(fields, !isCompacted), createdAt: times.read(fields.dateCreated) };
        yield { type: 'session', session };
        yield* opening;
        opening = undefined;
      }
      yield* events;
      if (text) yield { type: 'summary', summary: { text, coversNothing: isCompacted || undefined } };
    }
    yield* unknown.warning();
  },
};

export const continueDev: Format = {
  listedAs: 'agent',
  readers: [sessionFile],
  tail: null,
  folders: ({ folder, home }) => [
    { folder: join(folder('CONTINUE_GLOBAL_DIR', home, '.continue'), 'sessions'), layouts: [[/\.json$/]] },
  ],
};
