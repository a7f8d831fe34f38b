import {
  and,
  desc,
  eq,
  getTableColumns,
  inArray,
  isNotNull,
  isNull,
  lt,
  or,
  type SQL,
  type SQLWrapper,
  sql,
} from 'drizzle-orm';
import { type Database, inJson, prepared } from '../../archive/database.ts';
import { inProject, projectsHolding } from '../../archive/in-project.ts';
import { matchingSessionKeys } from '../../archive/sessions.ts';
import { entries, outdated, sessions } from '../../archive/tables.ts';
import { type FactKind, type FactRow, facts, factVersions } from './tables.ts';

export type FactVersion = typeof factVersions.$inferSelect & {
  createdAt: number;
  /** The session that holds its entry. The id is null when it came from none. */
  sessionKey: number;
  sessionId: string | null;
  messageId: string | null;
};

export interface StoredFact extends FactRow {
  /** Oldest first. */
  versions: FactVersion[];
  current: FactVersion;
}

/** Where an agent works. */
export interface Place {
  spaceKey: number;
  sessionKeys: number[];
  project: string | null;
}

const { placeholder } = sql;

/** In scope, or about something that was said in one of the sessions. */
function appliesTo(db: Database, sessionKeys: SQLWrapper | number[], projects: SQLWrapper | string[]): SQL | undefined {
  const marked = db
    .select({ factKey: outdated.factKey })
    .from(outdated)
    .innerJoin(entries, eq(entries.key, outdated.entryKey))
    .where(and(eq(outdated.factKey, facts.key), inJson(sql`+${entries.sessionKey}`, sessionKeys)));
  return or(
    and(isNull(facts.sessionKey), isNull(facts.project)),
    inJson(facts.sessionKey, sessionKeys),
    inJson(facts.project, projects),
    sql`exists ${marked}`,
  );
}

function appliesWithin(db: Database, spaceKey: number, project: string): SQL | undefined {
  const sessionKeys = matchingSessionKeys(db, spaceKey, { projects: [project] });
  const holding = projectsHolding(db, spaceKey, facts, project);
  return or(appliesTo(db, sessionKeys, holding), inProject(db, spaceKey, facts, [project]));
}

const statements = prepared((db) => ({
  versions: db
    .select({
      ...getTableColumns(factVersions),
      createdAt: entries.createdAt,
      sessionKey: entries.sessionKey,
      sessionId: sql<string | null>`iif(${sessions.holdsFacts}, null, ${sessions.id})`,
      messageId: sql<
        string | null
      >`(select source.id from entries source where source.key = ${factVersions.sourceKey})`,
    })
    .from(factVersions)
    .innerJoin(entries, eq(entries.key, factVersions.entryKey))
    .innerJoin(sessions, eq(sessions.key, entries.sessionKey))
    .where(inJson(factVersions.factKey, placeholder('keys')))
    .orderBy(factVersions.entryKey)
    .prepare(),
  standing: db
    .select()
    .from(facts)
    .where(
      and(
        eq(facts.spaceKey, placeholder('spaceKey')),
        eq(facts.isStanding, true),
        appliesTo(db, placeholder('sessionKeys'), placeholder('projects')),
      ),
    )
    .orderBy(facts.key)
    .prepare(),
}));

function withVersions(db: Database, rows: FactRow[]): StoredFact[] {
  if (rows.length === 0) return [];
  const byFact = new Map(rows.map(({ key }): [number, FactVersion[]] => [key, []]));
  for (const version of statements(db).versions.all({ keys: JSON.stringify([...byFact.keys()]) })) {
    byFact.get(version.factKey)?.push(version);
  }
  return rows.map((row) => {
    const versions = byFact.get(row.key) ?? [];
    return { ...row, versions, current: versions.at(-1) as FactVersion };
  });
}

export interface FactFilter {
  id?: string;
  /** The hash of any of its wordings. */
  wording?: string;
  kind?: FactKind;
  pinned?: boolean;
  retired?: boolean;
  appliesTo?: Omit<Place, 'spaceKey'>;
  /** It applies in this project, or in one of its folders or sessions. */
  ofProject?: string;
  /** The key of the previous page's last fact. */
  before?: number;
}

/** Newest first. */
export function findFacts(db: Database, spaceKey: number, filter: FactFilter, limit = -1): StoredFact[] {
  const { id, wording, kind, pinned, retired, appliesTo: place, ofProject, before } = filter;
  const worded = db
    .select({ key: factVersions.factKey })
    .from(factVersions)
    .where(eq(factVersions.wording, `${wording}`));
  const condition = and(
    // The plus sign makes SQLite start from the wording, and not from every fact of the space.
    eq(wording ? sql`+${facts.spaceKey}` : sql`${facts.spaceKey}`, spaceKey),
    id === undefined ? undefined : eq(facts.id, id),
    wording === undefined ? undefined : inArray(facts.key, worded),
    kind && eq(facts.kind, kind),
    pinned === undefined ? undefined : eq(facts.pinned, pinned),
    retired === undefined ? undefined : (retired ? isNotNull : isNull)(facts.retiredAt),
    place && appliesTo(db, place.sessionKeys, projectsHolding(db, spaceKey, facts, place.project)),
    ofProject ? appliesWithin(db, spaceKey, ofProject) : undefined,
    before ? lt(facts.key, before) : undefined,
  );
  return withVersions(db, db.select().from(facts).where(condition).orderBy(desc(facts.key)).limit(limit).all());
}

/** Oldest first, retired ones too. */
export function standingAt(db: Database, place: Place): StoredFact[] {
  const { spaceKey } = place;
  const projects = JSON.stringify(projectsHolding(db, spaceKey, facts, place.project));
  const sessionKeys = JSON.stringify(place.sessionKeys);
  return withVersions(db, statements(db).standing.all({ spaceKey, sessionKeys, projects }));
}
