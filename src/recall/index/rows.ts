import {
  Field,
  FixedSizeList,
  Float32,
  makeData,
  makeVector,
  Table,
  Utf8,
  type Vector,
  vectorFromArray,
} from 'apache-arrow';
import type { EntryRow } from '../../archive/schema.ts';
import type { Embed } from '../../inference/embedder.ts';
import { canRead } from '../text/can-read.ts';
import { entryText, keywordPassages, speechPassages, withSpeaker } from '../text/passages.ts';
import type { Range } from '../text/split-text.ts';
import { speakerTag } from './layout.ts';

type Passage = Range & { entry: EntryRow };

function strings(values: string[]): Vector {
  return vectorFromArray(values, new Utf8());
}

/** Where a passage lies, and what filters ask about it. Its text stays in the archive. */
function passageColumns(passages: Passage[]): Record<string, Vector> {
  return {
    entry: makeVector(Uint32Array.from(passages, ({ entry }) => entry.key)),
    start: makeVector(Uint32Array.from(passages, ({ start }) => start)),
    stop: makeVector(Uint32Array.from(passages, ({ end }) => end)),
    // Copies of a message share it.
    wording: makeVector(Uint32Array.from(passages, ({ entry }) => Number.parseInt(entry.hash.slice(0, 8), 16))),
    session: makeVector(Uint32Array.from(passages, ({ entry }) => entry.sessionKey)),
    created: makeVector(Float64Array.from(passages, ({ entry }) => entry.createdAt)),
    kind: strings(passages.map(({ entry }) => entry.kind)),
    role: strings(passages.map(({ entry }) => entry.role ?? '')),
    speaker: strings(passages.map(({ entry }) => (entry.name ? speakerTag(entry.name) : ''))),
  };
}

export function keywordRows(entries: EntryRow[]): Table {
  const passages = entries.flatMap((entry) =>
    keywordPassages(entryText(entry)).map((passage) => ({ ...passage, entry })),
  );
  return new Table({ ...passageColumns(passages), terms: strings(passages.map(({ terms }) => terms.join(' '))) });
}

export async function vectorRows(
  entries: EntryRow[],
  embed: Embed,
  dimensions: number,
  multilingual = false,
): Promise<Table> {
  const passages = entries.flatMap((entry) => {
    const source = entryText(entry);
    return speechPassages(source)
      .map((range) => ({ ...range, entry, text: source.text.slice(range.start, range.end) }))
      .filter(({ text }) => canRead({ multilingual }, text));
  });
  const data = await embed(
    passages.map(({ entry, text }) => withSpeaker(entry.name, text)),
    'passage',
  );
  const type = new FixedSizeList(dimensions, new Field('item', new Float32(), true));
  const vector = makeVector(
    makeData({ type, length: passages.length, child: makeData({ type: new Float32(), data }) }),
  );
  return new Table({ ...passageColumns(passages), vector });
}
