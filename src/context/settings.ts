import { z } from 'zod';

const tokens = z.int().min(0).max(100_000_000);

/** Any of the settings. What is absent keeps its value. */
export const settingChangesSchema = z
  .strictObject({
    autoCompact: z.boolean(),
    threshold: z.number().min(5).max(95).describe('The percentage of the window at which `default` mode compacts.'),
    mode: z
      .enum(['default', 'safeguard'])
      .describe('`safeguard` ignores the threshold, and waits until less than `reserveTokens` is free.'),
    reserveTokens: tokens.nullable().describe('Kept free for the reply. Null: a tenth of the window, up to 16,384.'),
    keepRecentTokens: tokens
      .nullable()
      .describe('The newest messages, which a compaction leaves as they are. Null: 30% of the room, up to 20,000.'),
    pruneToolResults: z.boolean().describe('Replace old tool results by a pointer to the original.'),
    pruneAfterMinutes: z.number().min(0).max(10_080),
  })
  .partial();

export type SettingChanges = z.infer<typeof settingChangesSchema>;
export type ContextSettings = Required<SettingChanges>;

const DEFAULTS: ContextSettings = {
  autoCompact: true,
  threshold: 90,
  mode: 'default',
  reserveTokens: null,
  keepRecentTokens: null,
  pruneToolResults: false,
  pruneAfterMinutes: 5,
};

/** A later layer wins. */
export function mergeChanges(...layers: (SettingChanges | undefined)[]): SettingChanges {
  const given = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

export function settingsFrom(...layers: (SettingChanges | undefined)[]): ContextSettings {
  return { ...DEFAULTS, ...mergeChanges(...layers) };
}
