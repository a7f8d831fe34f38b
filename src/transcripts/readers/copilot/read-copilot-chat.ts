import { join } from 'node:path';
import { FileTimes } from '../../input/file-times.ts';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../input/json.ts';
import { readJsonRecords } from '../../input/json-lines.ts';
import type { TranscriptFile } from '../../input/transcript-file.ts';
import { textParts } from '../../parts.ts';
import { pathOfUri } from '../../project-marker.ts';
import type { KnownPart, TranscriptEvent } from '../../types.ts';
import { Timeline } from '../agent-logs/timeline.ts';
import { UnknownTypes } from '../agent-logs/unknown-types.ts';
import { exportReader, type Format } from '../format.ts';
import { ANY, editorFolders } from '../usual-folders.ts';
import { recordedRounds, shownRound } from './chat-response.ts';

const CHAT_FILE = /\.jsonl?$/;
/** The kinds of line in VS Code's change log. */
const [INITIAL, SET, PUSH, DELETE] = [0, 1, 2, 3];

function isChat(chat: JsonObject): boolean {
  if (!Array.isArray(chat.requests)) return false;
  const first = asObject(chat.requests[0]);
  return 'responderUsername' in chat || ('requestId' in first && 'message' in first && 'response' in first);
}

const metadataOf = (request: JsonObject): JsonObject => asObject(asObject(request.result).metadata);

function promptParts({ message, variableData, confirmation, isSystemInitiated }: JsonObject): KnownPart[] {
  const text = asString(message) ?? asObject(message).text;
  // A pressed button and a finished command are sent as requests too.
  if (confirmation || isSystemInitiated) return textParts('context', text);
  const files = asArray(asObject(variableData).variables)
    .map(asObject)
    .filter(({ kind }) => kind === 'file' || kind === 'image')
    .map(({ name }): KnownPart => ({ type: 'file', name: asString(name) }));
  return [...textParts('text', text), ...files];
}

function* readChat(chat: JsonObject, times: FileTimes): Generator<TranscriptEvent> {
  const requests = asArray(chat.requests).filter(isObject);
  yield {
    type: 'session',
    session: {
      // An export has no id of its own.
      id: asString(chat.sessionId ?? requests.map((request) => metadataOf(request).sessionId).find(Boolean)),
      source: 'copilot-chat',
      title: asString(chat.customTitle ?? chat.computedTitle),
      project: pathOfUri(chat.workingDirectory),
      createdAt: times.read(chat.creationDate),
      rewritten: true,
    },
  };
  const [timeline, unknown] = [new Timeline(), new UnknownTypes()];
  const roundPositions = new Map<unknown, number>();
  const summaries = new Set<string>();
  let position = 0;
  for (const [index, request] of requests.entries()) {
    const id = asString(request.requestId) ?? `request-${index}`;
    const { shouldBeRemovedOnSend: undone, isHidden, modelId } = request;
    const superseded = isHidden === true || (isObject(undone) && !undone.afterUndoStop);
    const fields = { createdAt: times.read(request.timestamp), superseded };
    yield* timeline.message(position++, { ...fields, id, role: 'user', parts: promptParts(request) });

    const metadata = metadataOf(request);
    const recorded = recordedRounds(metadata);
    const usesTools = recorded.some(({ parts }) => parts.some(({ type }) => type === 'tool-call'));
    const rounds = usesTools ? recorded : [{ ...shownRound(request.response, unknown), id: recorded[0]?.id }];
    const model = asString(modelId)?.replace(/^copilot\//, '');
    for (const [step, { id: roundId, parts, results }] of rounds.entries()) {
      roundPositions.set(roundId, position);
      yield* timeline.message(position, { ...fields, id: `${id}:${step}`, role: 'assistant', model, parts });
      yield* timeline.message(position++, { ...fields, id: `${id}:${step}:tools`, role: 'tool', parts: results });
    }
    const written = [
      ...recorded.map((round) => ({ toolCallRoundId: round.id, text: round.summary })),
      ...[metadata.summaries, metadata.summary].flat().filter(isObject),
    ];
    for (const { toolCallRoundId, text } of written) {
      if (typeof text !== 'string' || summaries.size === summaries.add(text).size) continue;
      const summary = { id: `${id}:summary`, text, createdAt: fields.createdAt };
      if (superseded) yield* timeline.abandonedSummary(summary);
      else yield timeline.summary((roundPositions.get(toolCallRoundId) ?? position) + 1, summary);
    }
  }
  yield* unknown.warning();
}

/** Applies one line of the change log. False if its path leads nowhere. */
function applyChange(chat: JsonObject, { kind, k, v, i }: JsonObject): boolean {
  const path = asArray(k).map((step) => asString(step) ?? `${asNumber(step)}`);
  const key = path.pop();
  const own = (value: unknown, name: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, name) ? (value as JsonObject)[name] : undefined;
  const parent = path.reduce(own, chat);
  const isPlace = Array.isArray(parent) ? Number(key) <= parent.length : isObject(parent);
  if (key === undefined || key === '__proto__' || !isPlace) return false;
  let value = kind === SET ? v : undefined;
  if (kind === PUSH) {
    const list = asArray(own(parent, key));
    list.splice(asNumber(i) ?? list.length);
    for (const item of asArray(v)) list.push(item);
    value = list;
  }
  (parent as JsonObject)[key] = value;
  return true;
}

async function* readChangeLog(file: TranscriptFile): AsyncGenerator<TranscriptEvent> {
  const times = new FileTimes(file.timeZone);
  const warnings: string[] = [];
  let chat: JsonObject = {};
  for await (const line of readJsonRecords(file)) {
    if (line.warning !== undefined) warnings.push(line.warning);
    else if (line.record.kind === INITIAL) chat = asObject(line.record.v);
    else if (![SET, PUSH, DELETE].includes(line.record.kind as number) || !applyChange(chat, line.record)) {
      warnings.push(`line ${line.number} is no change that fits the chat, and was skipped`);
    }
  }
  yield* readChat(chat, times);
  for (const message of [...warnings, times.warning]) if (message) yield { type: 'warning', message };
}

const isInitial = ({ kind, v }: JsonObject): boolean => kind === INITIAL && Array.isArray(asObject(v).requests);

export const copilotChat: Format = {
  listedAs: 'agent',
  readers: [
    { layout: 'log', matches: (records) => records.some(isInitial), read: readChangeLog },
    exportReader(isChat, readChat),
  ],
  tail: null,
  folders: (user) =>
    editorFolders(user, ['Code', 'Code - Insiders']).flatMap((folder) => [
      { folder: join(folder, 'workspaceStorage'), layouts: [[ANY, /^chatSessions$/, CHAT_FILE]] },
      { folder: join(folder, 'globalStorage', 'emptyWindowChatSessions'), layouts: [[CHAT_FILE]] },
    ]),
};
