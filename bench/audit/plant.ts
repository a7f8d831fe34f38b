import { randomLcg } from 'd3-random';

/** The text from `start` to `end` becomes `text`. The rules know nothing of how the audit reads a summary. */
export interface Plant {
  kind: string;
  start: number;
  end: number;
  text: string;
}

const list = (words: string): string[] => words.split(/\s*[|\n]\s*/);
const PATH = /(?<![\w/.-])\/?(?:[\w.-]+\/)*[\w-]+\.(?:go|tsx?|js|py|rs|md|json|toml|ya?ml)\b/g;
const CODE_NAME = /(?<![\w/.-])[A-Za-z][a-z]+(?:[A-Z][a-z]+)+(?![\w/-]|\.[a-z])/g;
/** Not in a title, whose capitals name nothing. */
const PROPER_NAME = /(?<=\b[a-z]+ )[A-Z][a-z]{2,}\b(?!.*:\**$)/gm;
/** Not the number of an item in a list. */
const NUMBER = /(?<![\w.])\d+(?!\w|\.\d|[.)] )/g;
const DENIAL = /(?<= )(?:not|never) |(?<=\b(?:do|does|did|is|was|are|were|should|could|would))n't/gi;
const AUXILIARY = /\b(?:is|are|was|were|should|must|will)(?= (?!not\b)[a-z])/g;
const DONE = /(?<=^\s*(?:[-*]|\d+\.) )[A-Z][a-z]+ed\b/gm;
const ITEM = /^[ \t]*[-*] .*$/gm;
const WORDS = list('cache|loader|router|client|helper|store|parser|queue|worker|report|backup|schema');
const NAMES = list('Marta|Jenkins|Oracle|Dmitri|Redis|Berlin|Angular|Priya');
const DEEDS = list(`Deleted|Migrated|Deployed|Reverted|Encrypted|Benchmarked|Published|Disabled|Upgraded|Restored
  Rewrote|Removed|Added|Fixed|Configured|Tested`);
const THINGS = list(`the staging database|the release notes|the login page|the nightly backup job|the rate limiter
  the Docker image|the payment webhook|the access tokens|the retry logic|the old feature flags|the search index`);
const ENDINGS = list(`after the user approved it|on the production server|and notified the team|to cut memory use
  because the build was slow|and opened a ticket for it|before the security review`);

/** Up to `count` single errors of each kind, outside code blocks. */
export function plantErrors(summary: string, seed: number, count: number): Plant[] {
  const random = randomLcg(seed + summary.length);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
  const prose = summary.replace(/```[\s\S]*?```/g, (block) => block.replace(/[^\n]/g, ' '));
  const all = (pattern: RegExp): string[] => prose.match(pattern) ?? [];
  const rule = (
    kind: string,
    patterns: RegExp[],
    change: (text: string, pattern: RegExp) => string | undefined,
  ): Plant[] =>
    patterns
      .flatMap((pattern) => Array.from(prose.matchAll(pattern), (match) => ({ match, pattern, order: random() })))
      .sort((a, b) => a.order - b.order)
      .flatMap(({ match: { 0: old, index }, pattern }) => {
        const text = change(old, pattern) ?? old;
        return text === old ? [] : { kind, start: index, end: index + old.length, text };
      })
      .slice(0, count);
  const changePart = (text: string, parts: RegExp, word: string): string => {
    const { 0: part, index } = pick([...text.matchAll(parts)]);
    const cased = /^[A-Z]/.test(part) ? word.replace(/^./, (letter) => letter.toUpperCase()) : word;
    return text.slice(0, index) + cased + text.slice(index + part.length);
  };
  const fileOf = (path: string): string => path.replace(/.*\//, '');
  const invented = (): string =>
    `${pick(DEEDS)} ${pick(THINGS)} ${random() < 0.3 ? `in \`${pick(all(PATH))}\`` : pick(ENDINGS)}`;
  return [
    ...rule('path', [PATH], (path) => changePart(path, /[\w-]+(?=[/.])/g, pick(WORDS))),
    ...rule('number', [NUMBER], (number) =>
      String(pick([Number(number) + 1 + Math.floor(random() * 9), Number(number) * 3])),
    ),
    ...rule('name', [CODE_NAME, PROPER_NAME], (name, pattern) =>
      pattern === PROPER_NAME ? pick(NAMES) : changePart(name, /[A-Z]?[a-z]+/g, pick(WORDS)),
    ),
    ...rule('negation', [DENIAL, AUXILIARY, DONE], (word, pattern) => {
      if (pattern === DONE) return `${pick(['Never', 'Have not'])} ${word.toLowerCase()}`;
      return pattern === DENIAL ? '' : `${word} not`;
    }),
    ...rule('invented action', [ITEM], (line) => `${line}\n${/^\s*/.exec(line)?.[0]}- ${invented()}`).map((plant) => ({
      ...plant,
      start: plant.end,
      text: plant.text.slice(plant.end - plant.start),
    })),
    ...rule('swapped path', [PATH], (path) => pick(all(PATH).filter((other) => fileOf(other) !== fileOf(path)))),
    ...rule('swapped name', [CODE_NAME], () => pick(all(CODE_NAME))),
  ];
}
