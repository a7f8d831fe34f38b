import type { Session } from '../data-sets.ts';
import { withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { spread, timed } from '../statistics.ts';
import { NOW } from './corpus.ts';
import { inChild } from './in-child.ts';
import type { Workload } from './workload.ts';

export interface Indexing {
  passages: number;
  serviceMs: number;
  bareModelMs: number;
}

const PASSAGES = 1500;
const WARM_UP_PASSAGES = 100;
const SESSION_LENGTH = 50;

function asSessions(texts: string[]): Session[] {
  return Array.from({ length: Math.ceil(texts.length / SESSION_LENGTH) }, (_, session) => ({
    id: `session-${session}`,
    messages: texts
      .slice(session * SESSION_LENGTH, (session + 1) * SESSION_LENGTH)
      .map((content, turn) => ({ id: String(turn), role: turn % 2 ? 'assistant' : 'user', content, createdAt: NOW })),
  }));
}

/** From the first PUT until all is searchable, against the model alone on the same real passages. */
export async function measureIndexing({ model, passages }: Workload): Promise<Indexing> {
  const distinct = [...new Set(passages.map(({ sentences }) => sentences.join(' ')))];
  const warmUp = distinct.slice(0, WARM_UP_PASSAGES);
  const texts = spread(distinct.slice(WARM_UP_PASSAGES), PASSAGES);
  const serviceMs = await withService({ model }, async ({ url }) => {
    await new SpaceApi(url, 'warm-up').putSessions(asSessions(warmUp));
    return (await timed(() => new SpaceApi(url, 'measured').putSessions(asSessions(texts)))).ms;
  });
  return { passages: texts.length, serviceMs, bareModelMs: await inChild('timeBareModel', model, warmUp, texts) };
}
