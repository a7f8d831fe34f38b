import { findSession } from '../../archive/sessions.ts';
import { findSpace } from '../../archive/spaces.ts';
import type { Embed } from '../../inference/embedder.ts';
import { EarlierPoints } from '../../recall/overlap/earlier-points.ts';
import { findRepeats } from '../../recall/overlap/find-repeats.ts';
import { toSearchFilter } from './filters.ts';
import type { OverlapInput, OverlapResult } from './overlap-schemas.ts';
import { presentHits } from './present-hits.ts';
import type { SearchDeps } from './query-models.ts';

export async function overlap(deps: SearchDeps, space: string, request: OverlapInput): Promise<OverlapResult> {
  const { db, index, embedder } = deps;
  const { text, excludeSessionId } = request;
  const spaceKey = findSpace(db, space);
  if (!spaceKey) return { repeats: false, hits: [], paragraphs: [] };
  const earlier = new EarlierPoints(db, index, {
    spaceKey,
    filter: toSearchFilter(deps, spaceKey, request),
    excludedSessionKey: excludeSessionId ? findSession(db, spaceKey, excludeSessionId)?.key : undefined,
  });
  // The time grows with the text, so only a download or a stuck worker ends the wait.
  const embed: Embed = (texts, as) => embedder.promptly((model) => model.embed(texts, as), Infinity);
  const { repeats, warnings } = await findRepeats(text, earlier, { manifest: embedder.manifest, embed });
  warnings.push(...deps.index.warnings(spaceKey));

  const hits = new Map<number, OverlapResult['hits'][number]>();
  const paragraphs = new Map<number, OverlapResult['paragraphs'][number]>();
  for (const { piece, ...repeat } of repeats) {
    const [found] = presentHits(db, [repeat]);
    // A fact that came from no session was never said.
    if (!found?.sessionId) continue;
    const hit = hits.get(repeat.entry.key) ?? { ...found, paragraphs: [] as number[] };
    if (hit.paragraphs.includes(piece.index)) continue;
    hits.set(repeat.entry.key, hit);
    hit.paragraphs.push(piece.index);

    const { start, end } = piece.paragraph;
    const paragraph = paragraphs.get(piece.index) ?? { index: piece.index, text: text.slice(start, end), matches: [] };
    paragraphs.set(piece.index, paragraph);
    const { sessionId, messageId, score } = found;
    paragraph.matches.push({ sessionId, messageId, text: found.text, score });
  }
  for (const hit of hits.values()) hit.paragraphs.sort((a, b) => a - b);
  return {
    repeats: hits.size > 0,
    hits: [...hits.values()],
    paragraphs: [...paragraphs.values()].sort((a, b) => a.index - b.index),
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}
