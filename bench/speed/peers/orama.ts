import { create, insert, search } from '@orama/orama';
import { makeMessages } from '../corpus.ts';
import { type Latency, warmAndTime } from '../latency.ts';
import { loadEmbed } from '../product-internals.ts';
import { vectorMixer } from '../vectors.ts';
import type { Workload } from '../workload.ts';
import { keywordsOf } from './keywords.ts';

/** Orama's default of 0.8 leaves a question with no vector hits. A low one makes it sort most of the corpus. */
const MIN_SIMILARITY = 0.4;

/** Orama lives in memory, so it is built anew each time. */
export async function timeOrama(workload: Workload, size: number): Promise<Latency> {
  const embed = await loadEmbed(workload.model, 1);
  const { dimensions, vectorOf } = vectorMixer(workload);
  const db = create({
    schema: { text: 'string', vector: `vector[${dimensions}]` } as const,
    sort: { enabled: false },
    components: { tokenizer: { stemming: true } },
  });
  for (const message of makeMessages(workload.passages, size)) {
    await insert(db, { id: message.id, text: message.content, vector: Array.from(vectorOf(message)) });
  }
  const hybrid = async (query: string): Promise<string[]> => {
    const { hits } = await search(db, {
      mode: 'hybrid',
      term: keywordsOf(query).join(' '),
      vector: { value: await embed([query], 'query'), property: 'vector' },
      similarity: MIN_SIMILARITY,
      limit: 10,
    });
    return hits.map(({ document }) => document.text);
  };
  return warmAndTime(hybrid, workload.queries.warmUp, workload.queries.idle);
}
