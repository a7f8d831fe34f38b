import type { Database } from '../../archive/database.ts';
import { type LiveHead, liveHeads } from '../../archive/entries.ts';
import { modelCalls } from '../../archive/messages.ts';
import { hasManyMessages } from '../../archive/session-size.ts';
import { findModel } from '../../context/models/catalogue.ts';
import type { CustomModel } from '../../context/models/custom-model.ts';
import { counterFor } from '../../context/tokens/counter-for.ts';
import { requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import type { Usage } from '../../transcripts/types.ts';
import type { ContextRecord } from '../live-context/context-record.ts';
import { readContextRecord } from '../live-context/queries.ts';
import { customModelsOf } from '../models/models.ts';
import { countMessages } from './count-messages.ts';
import { placeSummaries } from './place-summaries.ts';
import type { TokenHistory, TokenPoint } from './schemas.ts';
import { thinPoints } from './thin-points.ts';

const CHART_POINTS = 400;

function reportedPoints(heads: LiveHead[], calls: ReturnType<typeof modelCalls>): TokenPoint[] {
  const usages = new Map(calls.map(({ id, usage }) => [id, usage]));
  return heads.flatMap(({ id }, index) => {
    const usage: Usage | null = JSON.parse(usages.get(id) ?? 'null');
    return usage?.inputTokens ? { at: index + 1, tokens: usage.inputTokens + usage.outputTokens, messageId: id } : [];
  });
}

/** Our counts, fitted to a total that the provider had a say in. */
function breakdownOf(tokens: number, summary: number, said: number, results: number): TokenHistory['breakdown'] {
  const scale = Math.min(1, tokens / (summary + said || 1));
  const parts = { summary: Math.floor(summary * scale), toolResults: Math.floor(results * scale) };
  const unlogged = Math.max(0, tokens - summary - said);
  return { unlogged, ...parts, history: tokens - unlogged - parts.summary - parts.toolResults };
}

/**
 * How full the window was over a session: as the provider reported it, or counted where it reported nothing.
 * `unused` are summaries that its agent never saw.
 */
export async function tokenHistoryOf(
  db: Database,
  key: number,
  custom: CustomModel[],
  unused: string[],
): Promise<TokenHistory> {
  const heads = liveHeads(db, key);
  const calls = modelCalls(db, key);
  const summaries = placeSummaries(db, key, heads);
  // A harness signs its own notices with names such as "<synthetic>".
  const names = [...new Set(calls.flatMap((call) => call.model ?? []).reverse())];
  const model = names.find((name) => !name.startsWith('<'));
  const counter = await counterFor('ai-sdk', model);
  const reported = reportedPoints(heads, calls);
  const replacing = summaries.filter(({ id, start, end }) => end > start && !unused.includes(id));
  const inForce = replacing.at(-1);
  const lastReport = reported.at(-1);

  const from = lastReport ? (inForce?.end ?? 0) : 0;
  const counts = await countMessages(db, heads.slice(from), counter);
  const totals = [0];
  for (const { tokens } of counts) totals.push(Number(totals.at(-1)) + tokens);
  const between = (start: number, end: number): number => Number(totals[end - from]) - Number(totals[start - from]);

  const points = [...reported];
  let shown = { summary: 0, from: 0 };
  const addCounted = (at: number): void => {
    points.push({ at, tokens: shown.summary + between(shown.from, at), messageId: heads[at - 1]?.id ?? '' });
  };
  if (lastReport) {
    if (inForce) shown = { summary: counter.text(inForce.text), from: inForce.end };
    const at = heads.length;
    if (inForce && inForce.at >= lastReport.at) addCounted(at);
    else if (at > lastReport.at) {
      points.push({ at, tokens: lastReport.tokens + between(lastReport.at, at), messageId: heads.at(-1)?.id ?? '' });
    }
  } else {
    const made = new Map(replacing.map((summary) => [summary.at, summary]));
    for (let at = 1; at <= heads.length; at++) {
      addCounted(at);
      const summary = made.get(at);
      if (!summary) continue;
      shown = { summary: counter.text(summary.text), from: summary.end };
      addCounted(at);
    }
  }

  const tokens = points.at(-1)?.tokens ?? 0;
  const results = counts.slice(shown.from - from).reduce((sum, { toolResults }) => sum + toolResults, 0);
  return {
    model: model ?? null,
    window: (model && findModel(model, custom)?.contextWindow) || null,
    basis: lastReport ? 'reported' : 'counted',
    tokens,
    breakdown: breakdownOf(tokens, shown.summary, between(shown.from, heads.length), results),
    points: thinPoints(points, CHART_POINTS),
    compactions: summaries.map(({ id, at }) => ({ at, summaryId: id })),
  };
}

export function getTokenHistory(store: Store, address: SessionAddress): Promise<TokenHistory> {
  const session = requireSession(store, address);
  const custom = customModelsOf(store, address.space);
  const record = readContextRecord<ContextRecord>(store.db, session.key);
  const keepsOwnWindow = session.source !== 'api' && !record?.agent && !record?.last?.format;
  const unused = (keepsOwnWindow && record?.standing) || [];
  return store.jobs.run(tokenHistoryOf, { isLarge: hasManyMessages(session) }, session.key, custom, unused);
}
