import { z } from 'zod';
import type { Usage } from '../../transcripts/types.ts';
import { findModel } from './catalogue.ts';
import type { CustomModel, Price } from './custom-model.ts';

export const costSchema = z.object({
  amounts: z.array(z.object({ unit: z.string(), amount: z.number() })).describe('One total for each unit.'),
  usd: z.number().nullable().describe('The total in USD. Null if no call is priced in USD.'),
  tokens: z.object({
    inputTokens: z.number().describe('Cache reads and writes included.'),
    outputTokens: z.number(),
    cacheReadTokens: z.number(),
    cacheWriteTokens: z.number(),
  }),
  unpriced: z.array(z.string()).describe('Models whose calls are in `tokens` but in no amount.'),
});

export type Cost = z.infer<typeof costSchema>;

function amountOf(price: Price, usage: Usage): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const tiers = (price.tiers ?? []).filter(({ above }) => inputTokens > above).sort((a, b) => a.above - b.above);
  const rate = (name: 'input' | 'output' | 'cacheRead' | 'cacheWrite'): number =>
    tiers.findLast((tier) => tier[name] !== undefined)?.[name] ?? price[name] ?? rate('input');
  const perMillion =
    Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens) * rate('input') +
    cacheReadTokens * rate('cacheRead') +
    cacheWriteTokens * rate('cacheWrite') +
    outputTokens * rate('output');
  return perMillion / 1e6 + (price.perRequest ?? 0);
}

/** Each call is priced by itself, at the price of its time. `at` is in milliseconds. */
export function costOf(
  calls: Iterable<{ model: string | null; usage: Usage; at: number }>,
  custom: CustomModel[] = [],
): Cost {
  const tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  const totals = new Map<string, number>();
  const unpriced = new Set<string>();
  for (const { model, usage, at } of calls) {
    for (const key of Object.keys(tokens) as (keyof Usage)[]) tokens[key] += usage[key] ?? 0;
    const price = model ? findModel(model, custom, at)?.price : undefined;
    if (price) {
      const unit = price.unit.toUpperCase() === 'USD' ? 'USD' : price.unit;
      totals.set(unit, (totals.get(unit) ?? 0) + amountOf(price, usage));
    } else if (usage.inputTokens + usage.outputTokens > 0) unpriced.add(model || 'unknown');
  }
  // Rounding drops the noise of binary fractions.
  const amounts = [...totals].map(([unit, amount]) => ({ unit, amount: Number(amount.toPrecision(12)) }));
  return { amounts, usd: amounts.find(({ unit }) => unit === 'USD')?.amount ?? null, tokens, unpriced: [...unpriced] };
}
