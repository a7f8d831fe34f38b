import type { Database } from '../../archive/database.ts';
import { iterateMessages } from '../../archive/messages.ts';
import type { EntryRow } from '../../archive/tables.ts';
import { formats } from '../../context/formats/formats.ts';
import { counted, type History, historyOf, type Turn, withJoints } from '../../context/history.ts';
import { identityHash } from '../../context/identity.ts';
import { countMemoryBlocks } from '../../context/old-memory.ts';
import type { Original } from '../../context/summary/types.ts';
import { counterFor } from '../../context/tokens/counter-for.ts';
import type { Store } from '../../store/store.ts';
import { mapInSlices } from '../../support/time-slices.ts';
import { withoutMemoryBlocks } from '../../transcripts/memory-blocks/message-blocks.ts';
import { providerParts } from '../../transcripts/provider-parts.ts';
import type { KnownPart } from '../../transcripts/types.ts';
import { type WorkState, workState } from '../checkpoints/work-state.ts';
import type { ContextRecord } from './context-record.ts';

export function toOriginal({ id, role, name, content }: EntryRow): Original {
  return { id, role: role ?? 'user', name: name ?? undefined, content: JSON.parse(content) };
}

export function* archivedOriginals({ db }: Pick<Store, 'db'>, sessionKey: number): Generator<Original> {
  for (const entry of iterateMessages(db, sessionKey)) yield toOriginal(entry);
}

export function archivedWorkState(db: Database, sessionKey: number): Omit<WorkState, 'remarks'> {
  const { remarks: _remarks, ...state } = workState(
    Array.from(archivedOriginals({ db }, sessionKey), withoutMemoryBlocks),
  );
  return state;
}

export async function answerHistoryTool(
  db: Database,
  sessionKey: number,
  name: string,
  input: unknown,
): Promise<string> {
  // It needs the tokenizer, which is slow to load.
  const { runHistoryTool } = await import('../../context/history-tools/run.ts');
  return runHistoryTool(name, input, archivedOriginals({ db }, sessionKey));
}

/** Our parts are the AI SDK's, but for a result's output. */
function asAiSdkPart(part: KnownPart): object {
  if (part.type === 'file' && part.text) return { type: 'text', text: part.text };
  if (part.type !== 'tool-result') return part;
  return { ...part, output: { type: part.isError ? 'error-text' : 'text', value: part.output } };
}

/** A session's history without its client. It can be counted and compacted, but is never sent to a model. */
export async function archivedHistory(
  store: Store,
  sessionKey: number,
  { model, last, sentHashes, gaps = [] }: { model?: string } & Pick<ContextRecord, 'last' | 'sentHashes' | 'gaps'>,
): Promise<History> {
  const dialect = { format: formats['ai-sdk'], counter: await counterFor('ai-sdk', model) };
  const turns = await mapInSlices(archivedOriginals(store, sessionKey), (original): Turn => {
    const { id, role, name, content } = original;
    const parts = providerParts(content);
    const idsOf = (type: 'tool-call' | 'tool-result'): string[] =>
      parts.flatMap((part) => (part.type === type && part.toolCallId) || []);
    const results = idsOf('tool-result');
    const raw = { role, name, content: parts.map(asAiSdkPart) };
    return {
      memoryBlocks: countMemoryBlocks(dialect.format, raw),
      ...counted(dialect, raw),
      role: role === 'user' && results.length > 0 ? 'tool' : role,
      calls: idsOf('tool-call').filter((call) => !results.includes(call)),
      results,
      originals: [{ id, hash: Object.hasOwn(sentHashes, id) ? String(sentHashes[id]) : identityHash(original) }],
    };
  });
  // A compaction is bound to the history as the client sends it, deleted messages included.
  for (const { id, hash, role, place } of gaps) {
    const empty = counted(dialect, { role: role === 'tool' ? 'user' : role, content: '' });
    turns.splice(place, 0, { ...empty, memoryBlocks: 0, role, calls: [], results: [], originals: [{ id, hash }] });
  }
  // It is cut only where the client's list may be. There, a user's turn of nothing but injected text is in the body.
  return historyOf(dialect, withJoints(formats[last?.format ?? 'ai-sdk'], turns), last?.headOriginals);
}
