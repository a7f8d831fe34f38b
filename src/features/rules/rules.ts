import { and, eq } from 'drizzle-orm';
import { inJson, transaction } from '../../archive/database.ts';
import { projectTest, storedProjects } from '../../archive/in-project.ts';
import { Repositories } from '../../archive/repositories.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { sessions } from '../../archive/tables.ts';
import type { Store } from '../../store/store.ts';
import { groupBy } from '../../support/group-by.ts';
import { Problem } from '../../support/problem.ts';
import { changeFact } from '../facts/change-fact.ts';
import { saveFact } from '../facts/save-fact.ts';
import { type KnownRule, rulesOfSessions } from './known-rules.ts';
import { saveDismissal } from './lifecycle.ts';
import { countMentions, readNewMessages } from './read-mentions.ts';
import type { Rule, RuleList, RuleListQuery, RuleScope, RulesMarkdown } from './schemas.ts';

/** A brief waits this long for sessions that were never read. The next one goes on from there. */
const BRIEF_WAIT_MS = 1500;

/** Comparing more would hold up other requests. */
const MANY_MENTIONS = 100;

interface RuleAddress {
  space: string;
  ruleId: string;
}

/** The rules of the repositories that the `wanted` folders belong to, most often said first. */
async function knownRules(
  store: Store,
  spaceKey: number,
  wanted: (repositories: Repositories, folders: string[]) => string[],
  waitMs = Infinity,
): Promise<KnownRule[]> {
  const { db } = store;
  const repositories = new Repositories(db, spaceKey);
  const folders = storedProjects(db, spaceKey, sessions);
  const names = new Set(wanted(repositories, folders).map((folder) => repositories.of(folder)));
  const inScope = folders.filter((folder) => names.has(repositories.of(folder)));
  const rows = db
    .select({ key: sessions.key })
    .from(sessions)
    .where(and(eq(sessions.spaceKey, spaceKey), inJson(sessions.project, inScope)))
    .all();
  const sessionKeys = rows.map(({ key }) => key);
  await readNewMessages(store, sessionKeys, waitMs);
  return store.jobs.run(
    rulesOfSessions,
    { isLarge: countMentions(db, sessionKeys) > MANY_MENTIONS },
    spaceKey,
    sessionKeys,
  );
}

function rulesIn(store: Store, space: string, { project }: RuleScope): Promise<KnownRule[]> {
  return knownRules(store, spaceForReading(store.db, space), (repositories, folders) =>
    project ? folders.filter(projectTest(repositories, project)) : folders,
  );
}

/** The rules of a folder's repository in every status, the accepted ones first. A brief tells those that are `inBriefs`. */
export async function rulesForBrief(store: Store, spaceKey: number, project: string): Promise<Rule[]> {
  const wanted = (repositories: Repositories, folders: string[]): string[] => [
    project,
    ...folders.filter((folder) => projectTest(repositories, folder)(project)),
  ];
  const known = await knownRules(store, spaceKey, wanted, BRIEF_WAIT_MS);
  const rules = known.map(({ rule }) => rule);
  return rules.sort((a, b) => Number(b.status === 'accepted') - Number(a.status === 'accepted'));
}

export async function listRules(store: Store, space: string, query: RuleListQuery): Promise<RuleList> {
  const statuses: Rule['status'][] = query.status ? [query.status] : ['found', 'accepted'];
  const known = await rulesIn(store, space, query);
  return { rules: known.flatMap(({ rule }) => (statuses.includes(rule.status) ? rule : [])) };
}

/** The accepted rules, with a section for each repository. */
export async function rulesAsMarkdown(store: Store, space: string, scope: RuleScope): Promise<RulesMarkdown> {
  const { rules } = await listRules(store, space, { ...scope, status: 'accepted' });
  const groups = [...groupBy(rules, ({ repository }) => repository)];
  const sections = groups.map(([repository, held]) => {
    const items = held.map(({ text }) => `- ${text.replaceAll('\n', '\n  ')}\n`);
    return `## Rules${groups.length > 1 ? ` of ${repository}` : ''}\n\n${items.join('')}`;
  });
  return { markdown: sections.join('\n') };
}

async function requireRule(store: Store, { space, ruleId }: RuleAddress): Promise<KnownRule> {
  const known = (await rulesIn(store, space, {})).find(({ rule }) => rule.id === ruleId);
  if (!known) throw new Problem(404, `The space "${space}" has no rule "${ruleId}".`);
  return known;
}

/** The fact is not pinned, so that a later reversal takes the rule out of briefs. */
export async function acceptRule(store: Store, address: RuleAddress): Promise<Rule> {
  const { rule, latest } = await requireRule(store, address);
  if (rule.replacedBy) throw new Problem(409, `That rule was replaced by: ${rule.replacedBy.text}`);
  const { text, sessionId, messageId, project } = latest;
  if (rule.factId) changeFact(store, { space: address.space, factId: rule.factId }, { retired: false });
  else await saveFact(store, address.space, { text, sessionId, messageId, project, kind: 'instruction' });
  return (await requireRule(store, address)).rule;
}

/** A rule that was accepted has its fact retired too. */
export async function dismissRule(store: Store, address: RuleAddress): Promise<Rule> {
  const { db } = store;
  const { rule, hashes } = await requireRule(store, address);
  const spaceKey = spaceForReading(db, address.space);
  transaction(db, () => {
    for (const hash of hashes) saveDismissal(db, spaceKey, hash);
  });
  if (rule.factId) changeFact(store, { space: address.space, factId: rule.factId }, { retired: true });
  return { ...rule, status: 'dismissed', inBriefs: false };
}
