import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { settingChangesSchema } from '../context/settings.ts';
import { messageOf, Problem } from '../support/problem.ts';
import { accessSettings } from './access-settings.ts';
import { storeSettings } from './object-store-settings.ts';
import { spaceNameSchema, timeZoneSchema } from './schemas.ts';

const folders = envPaths('threadkeep', { suffix: '' });
export const DEFAULT_DATA = folders.data;
const toggle = z.union([z.boolean(), z.stringbool()], { error: 'Expected true or false' });
const httpUrl = z.url({ protocol: /^https?$/, error: 'Expected a URL that starts with http:// or https://' });
const paths = z.array(z.string().min(1), { error: 'Expected a list of paths' });
const tokenCount = z.coerce.number().int().min(1);

const settingsSchema = z.strictObject({
  data: z.string().min(1).default(DEFAULT_DATA),
  host: z.string().min(1).default('127.0.0.1'),
  port: z.coerce.number().int().min(0).max(65535).default(7437),
  apiKey: z.string().min(1).optional(),
  ...accessSettings,
  ...storeSettings,
  readOnlyNode: toggle.default(false),
  model: z.string().min(1).default('all-minilm-l6-v2'),
  reranker: z.string().min(1).default('ms-marco-minilm-l6-v2'),
  entailer: z.string().min(1).default('nli-deberta-v3-base'),
  compactionAuditSeconds: z.coerce.number().min(0).max(600).default(10),
  modelDir: z.string().min(1).default(join(folders.cache, 'models')),
  maskSecrets: toggle.default(true),
  timeZone: timeZoneSchema.default(Intl.DateTimeFormat().resolvedOptions().timeZone),
  watch: z.union([toggle, paths], { error: 'Expected true, false or a list of paths' }).default(false),
  watchSpace: spaceNameSchema.default('default'),
  exclude: paths.default([]),
  openaiUpstream: httpUrl.optional(),
  anthropicUpstream: httpUrl.optional(),
  geminiUpstream: httpUrl.optional(),
  proxyWindow: tokenCount.optional(),
  proxyRemind: toggle.default(false),
  summariserUrl: httpUrl.optional(),
  summariserApi: z.enum(['openai', 'anthropic']).default('openai'),
  summariserModel: z.string().min(1).optional(),
  summariserKey: z.string().min(1).optional(),
  summariserWindow: tokenCount.optional(),
  agents: z.object({ defaults: z.object({ compaction: settingChangesSchema.optional() }).optional() }).optional(),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});

export type Settings = z.infer<typeof settingsSchema>;
/** Values as a command line gives them, and the config file's path. */
export type SettingFlags = { [Name in keyof Settings]?: unknown } & { config?: string };

const names = settingsSchema.keyof().options;

function variableOf(name: string): string {
  return `THREADKEEP_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

function readConfig(path: string): Record<string, unknown> {
  try {
    return z.looseObject({}).parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'it must hold a JSON object' : messageOf(error);
    throw new Problem(422, `The config file ${path} cannot be read: ${cause}`);
  }
}

/** A variable lists paths as `PATH` does. A project may also go by its bare name, which is no path to resolve. */
function pathList(name: 'watch' | 'exclude', value: unknown, base: string): unknown {
  if (name === 'watch' && toggle.safeParse(value).success) return value;
  const list = typeof value === 'string' ? value.split(delimiter).filter(Boolean) : value;
  if (!Array.isArray(list)) return value;
  return list.map((item: unknown) => {
    if (typeof item !== 'string' || item.trim() === '') return item;
    const path = item.trim().replace(/^~(?=$|[\\/])/, homedir);
    const isName = name === 'exclude' && /^(?!\.\.?[\\/]?$)[^\\/]+[\\/]?$/.test(path);
    return isName ? path : resolve(base, path);
  });
}

/** Flags win over `THREADKEEP_*` variables, and those over the config file. */
export function loadSettings(flags: SettingFlags = {}, env: NodeJS.ProcessEnv = process.env): Settings {
  const named = flags.config ?? env.THREADKEEP_CONFIG;
  const configPath = named || join(folders.config, 'config.json');
  const values = named || existsSync(configPath) ? readConfig(configPath) : {};
  const origins = new Map<PropertyKey | undefined, string>();
  for (const name of names) {
    const override = flags[name] ?? (env[variableOf(name)] || undefined);
    if (override !== undefined) origins.set(name, flags[name] === undefined ? variableOf(name) : 'the command line');
    const value = override ?? values[name];
    const isPath = typeof value === 'string' && (name === 'data' || name === 'modelDir' || value.endsWith('.json'));
    const base = origins.has(name) ? '.' : dirname(configPath);
    if (name === 'watch' || name === 'exclude') values[name] = pathList(name, value, base);
    else values[name] = isPath && value ? resolve(base, value) : value;
  }
  // What is watched goes where the commands look.
  values.watchSpace ??= env.THREADKEEP_SPACE || undefined;
  const parsed = settingsSchema.safeParse(values);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${['Setting', ...path].join(' ')} from ${origins.get(path[0]) ?? configPath}: ${message}`,
  );
  throw new Problem(422, faults.join('\n'));
}
