import type { Database } from '../../archive/database.ts';
import { Repositories } from '../../archive/repositories.ts';
import { isoTime } from '../../store/times.ts';
import { groupBy } from '../../support/group-by.ts';
import { hashJson } from '../../support/hash.ts';
import { wordingKey } from '../../text/words.ts';
import { findFacts } from '../facts/read-queries.ts';
import { wordingHash } from '../facts/write-queries.ts';
import { type GatheredRule, gatherRules } from './gather-rules.ts';
import { readDismissals } from './lifecycle.ts';
import { type Mention, storedMentions } from './read-mentions.ts';
import { MOST_SOURCES, type Rule, type RuleSource } from './schemas.ts';

export interface KnownRule {
  rule: Rule;
  latest: Mention;
  /** Any one of these among the dismissals dismisses it. */
  hashes: string[];
}

function sourceOf({ text, sessionId, messageId, createdAt }: Mention): RuleSource {
  return { text, sessionId, messageId, createdAt: isoTime(createdAt) };
}

/** A repository's name changes as more is learned of it, so its folders count too. */
function hashesOf({ meaning, mentions }: GatheredRule, repository: string): string[] {
  const said = mentions.map(({ project, text }) => hashJson([project, wordingKey(text)]));
  return [...new Set([hashJson([repository, meaning]), ...said])];
}

/** The rules in what has been read of these sessions, most often said first. */
export function rulesOfSessions(db: Database, spaceKey: number, sessionKeys: number[]): KnownRule[] {
  const repositories = new Repositories(db, spaceKey);
  const mentions = storedMentions(db, sessionKeys);
  const dismissals = new Set(readDismissals(db, spaceKey));

  function know(gathered: GatheredRule, repository: string): KnownRule {
    const { mentions: said, latest, replacedBy, isPlain } = gathered;
    const hashes = hashesOf(gathered, repository);
    const fact = [...new Set(said.map(({ text }) => wordingHash(text)))]
      .flatMap((wording) => findFacts(db, spaceKey, { wording }))
      .find(({ project }) => project !== null && repositories.of(project) === repository);
    const isDismissed = fact ? fact.retiredAt !== null : hashes.some((hash) => dismissals.has(hash));
    const holds = !isDismissed && !replacedBy;
    const isRepeated = said.some(({ sessionId }) => sessionId !== latest.sessionId);
    const rule: Rule = {
      id: hashJson([repository, gathered.meaning]).slice(0, 10),
      repository,
      text: fact?.current.text ?? latest.text,
      status: isDismissed ? 'dismissed' : replacedBy ? 'replaced' : fact ? 'accepted' : 'found',
      inBriefs: holds && (fact !== undefined || isPlain || isRepeated),
      count: said.length,
      lastSaidAt: isoTime(latest.createdAt),
      sources: said.slice(-MOST_SOURCES).reverse().map(sourceOf),
      factId: fact?.id,
      replacedBy: replacedBy && sourceOf(replacedBy),
    };
    return { rule, latest, hashes };
  }

  return [...groupBy(mentions, ({ project }) => repositories.of(project))]
    .flatMap(([repository, said]) => gatherRules(said).map((gathered) => know(gathered, repository)))
    .sort((a, b) => b.rule.count - a.rule.count || b.latest.createdAt - a.latest.createdAt);
}
