import { calcPrice, findProvider, type MatchLogic, type ModelInfo as PublishedModel } from '@pydantic/genai-prices';

/** A model in the data that genai-prices bundles. That package fetches nothing unless it is given an updater. */
export interface Published {
  provider: string;
  model: PublishedModel;
  /** The name under which the provider's list has it. */
  name: string;
}

/** A name without a provider is looked for among those who make models. Hosts' windows and prices differ. */
const MAKERS = [
  'openai',
  'anthropic',
  'google',
  'x-ai',
  'deepseek',
  'mistral',
  'moonshotai',
  'zai',
  'zhipuai',
  'minimax',
  'cohere',
  'meta',
  'perplexity',
];

const SNAPSHOT = /[-@](20\d\d-?[01]\d-?[0-3]\d|latest)$/;
const VERSION = /([-@](\d{3,4}|\d\d-\d\d|\d\d-20\d\d|20\d{6}|latest|preview|exp|v\d(:\d)?)){1,6}$/;
const BEDROCK_REGION = /^(us|us-gov|eu|apac|jp|au|global|regional)\./;

export function withoutSnapshot(name: string): string {
  return name.replace(SNAPSHOT, '');
}

function spellings(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(spellings);
  if ('and' in match) return match.and.flatMap(spellings);
  return 'regex' in match ? [] : Object.values(match);
}

function stem(name: string): string {
  return name.toLowerCase().replace(BEDROCK_REGION, '').replace(VERSION, '');
}

/** genai-prices matches by prefix too, which would lend a model's window to any name that starts like it. */
export function findAt(providerId: string, name: string): Published | undefined {
  const found = calcPrice({}, name, { providerId });
  if (!found) return undefined;
  const { model, provider } = found;
  const isSameModel = [model.id, ...spellings(model.match)].some((known) => stem(known) === stem(name));
  return isSameModel ? { provider: provider.id, model, name } : undefined;
}

function placesOf(name: string): [provider: string, name: string][] {
  const [, prefix, rest] = /^([^/:]+)[/:](.+)$/.exec(name) ?? [];
  if (!prefix || !rest || prefix.includes('.')) return [...MAKERS, 'aws'].map((provider) => [provider, name]);
  if (prefix === 'models') return [['google', rest]];
  return [
    [prefix, rest.replace(/^models\//, '')],
    ['openrouter', name],
  ];
}

/** `name` is in lower case. */
export function findPublished(name: string): Published | undefined {
  for (const [provider, model] of placesOf(name)) {
    const found = findAt(provider, model) ?? findAt(provider, withoutSnapshot(model));
    if (found) return found;
  }
  return undefined;
}

export function publishedNames(): string[] {
  return MAKERS.flatMap((providerId) => findProvider({ providerId })?.models.map(({ id }) => id.toLowerCase()) ?? []);
}
