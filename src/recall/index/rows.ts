import { createRequire } from 'node:module';
import type { Data, Table, Vector } from 'apache-arrow';
import type { EntryRow, IndexStage } from '../../archive/tables.ts';
import type { Embed } from '../../inference/embedder.ts';
import { canRead } from '../../text/scripts.ts';
import type { Range } from '../../text/split-text.ts';
import { entryText, keywordPassages, speechPassages, withSpeaker } from '../passages.ts';
import { PLACE_LENGTH, speakerTag, wordingOf } from './layout.ts';

// LanceDB requires Arrow's CommonJS build. An import would load a second copy, which is slow.
const arrow: typeof import('apache-arrow') = createRequire(import.meta.url)('apache-arrow');
const { Field, FixedSizeList, Float32, makeData, makeVector, Uint32, Utf8, vectorFromArray } = arrow;

type Passage = Range & { entry: EntryRow };

function strings(values: string[]): Vector {
  return vectorFromArray(values, new Utf8());
}

function lists(child: Data, size: number): Vector {
  const type = new FixedSizeList(size, new Field('item', child.type, true));
  return makeVector(makeData({ type, length: child.length / size, child }));
}

/** Where a passage lies, and what filters ask about it. Its text stays in the archive. */
function passageColumns(passages: Passage[]): Record<string, Vector> {
  const places = Uint32Array.from(
    passages.flatMap(({ entry, start, end }) => [entry.key, start, end, wordingOf(entry)]),
  );
  return {
    entry: makeVector(Uint32Array.from(passages, ({ entry }) => entry.key)),
    place: lists(makeData({ type: new Uint32(), data: places }), PLACE_LENGTH),
    wording: makeVector(Uint32Array.from(passages, ({ entry }) => wordingOf(entry))),
    session: makeVector(Uint32Array.from(passages, ({ entry }) => entry.sessionKey)),
    created: makeVector(Float64Array.from(passages, ({ entry }) => entry.createdAt)),
    kind: strings(passages.map(({ entry }) => entry.kind)),
    role: strings(passages.map(({ entry }) => entry.role ?? '')),
    speaker: strings(passages.map(({ entry }) => (entry.name ? speakerTag(entry.name) : ''))),
  };
}

export function keywordRows(entries: EntryRow[]): Table {
  const passages = entries.flatMap((entry) =>
    keywordPassages(entryText(entry)).map((passage) => ({ entry, ...passage })),
  );
  return new arrow.Table({ ...passageColumns(passages), terms: strings(passages.map(({ terms }) => terms.join(' '))) });
}

function readablePassages(entry: EntryRow, multilingual: boolean): (Passage & { text: string })[] {
  const source = entryText(entry);
  return speechPassages(source)
    .map((range) => ({ entry, text: source.text.slice(range.start, range.end), ...range }))
    .filter(({ text }) => canRead({ multilingual }, text));
}

/** How many rows an entry should have. One that cannot be read lacks at least one. */
export function countPassages(entry: EntryRow, stage: IndexStage, multilingual = false): number {
  try {
    return (stage === 'keywords' ? keywordPassages(entryText(entry)) : readablePassages(entry, multilingual)).length;
  } catch {
    return 1;
  }
}

/** What `vectorRows` needs embedded, in its order. */
export function passageTexts(entries: EntryRow[], multilingual = false): string[] {
  return entries.flatMap((entry) =>
    readablePassages(entry, multilingual).map(({ text }) => withSpeaker(entry.name, text)),
  );
}

export async function vectorRows(
  entries: EntryRow[],
  embed: Embed,
  dimensions: number,
  multilingual = false,
): Promise<Table> {
  const passages = entries.flatMap((entry) => readablePassages(entry, multilingual));
  const data = await embed(
    passages.map(({ entry, text }) => withSpeaker(entry.name, text)),
    'passage',
  );
  const vector = lists(makeData({ type: new Float32(), data }), dimensions);
  return new arrow.Table({ ...passageColumns(passages), vector });
}
