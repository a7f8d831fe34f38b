import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import QuickLRU from 'quick-lru';
import type { Price } from './custom-model.ts';
import type { Published } from './published.ts';

const KEYS = {
  input: 'input_mtok',
  output: 'output_mtok',
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
};

function ratesAbove(prices: ModelPrice, tokens: number): Partial<Record<keyof typeof KEYS, number>> {
  const rates = Object.entries(KEYS).map(([name, key]) => {
    const price = prices[key];
    if (typeof price !== 'object') return [name, price];
    return [name, price.tiers.findLast(({ start }) => start <= tokens)?.price ?? price.base];
  });
  return Object.fromEntries(rates.filter(([, rate]) => rate !== undefined));
}

function priceAt({ provider, name }: Published, at: number): Price | null {
  const prices = calcPrice({}, name, { providerId: provider, timestamp: new Date(at) })?.model_price ?? {};
  const { input, output, ...cache } = ratesAbove(prices, -1);
  if (input === undefined || output === undefined) return null;
  const starts = Object.values(KEYS).flatMap((key) => {
    const price = prices[key];
    return typeof price === 'object' ? price.tiers.map(({ start }) => start) : [];
  });
  const tiers = [...new Set(starts)].map((above) => ({ above, ...ratesAbove(prices, above) }));
  const perThousand = prices.requests_kcount;
  return {
    unit: 'USD',
    input,
    output,
    ...cache,
    ...(typeof perThousand === 'number' && { perRequest: perThousand / 1000 }),
    ...(tiers.length > 0 && { tiers }),
  };
}

const known = new QuickLRU<string, Price | null>({ maxSize: 2000 });

/** The price in force at a time: some changed on a date, and some are lower at night. */
export function publishedPrice(published: Published, at: number): Price | null {
  const { provider, model } = published;
  const quarterHour = Array.isArray(model.prices) ? Math.floor(at / 900_000) : '';
  const key = `${provider} ${model.id} ${quarterHour}`;
  if (!known.has(key)) known.set(key, priceAt(published, at));
  return known.get(key) ?? null;
}
