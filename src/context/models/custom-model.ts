import { z } from 'zod';

const rate = z.number().min(0);

const rates = {
  input: rate.describe('For a million tokens, as are the other rates.'),
  output: rate,
  cacheRead: rate.optional().describe('Absent: the input rate.'),
  cacheWrite: rate.optional().describe('Absent: the input rate.'),
};

const tierSchema = z
  .strictObject(rates)
  .partial()
  .extend({
    above: z.int().min(0).describe('A call with more input tokens than this is priced wholly at these rates.'),
  });

export const priceSchema = z.strictObject({
  unit: z.string().trim().min(1).max(40).default('USD').describe('A currency, or a unit such as "credits".'),
  ...rates,
  perRequest: rate.optional().describe('Added for each call.'),
  tiers: z.array(tierSchema).max(20).optional(),
});

export const customModelSchema = z.strictObject({
  id: z.string().trim().min(1).max(200),
  contextWindow: z.int().min(1).max(100_000_000).describe('The most tokens that a request may hold.'),
  price: priceSchema.optional(),
});

export type Price = z.infer<typeof priceSchema>;
/** As a user writes it, so `unit` may be absent. */
export type CustomModel = z.input<typeof customModelSchema>;
