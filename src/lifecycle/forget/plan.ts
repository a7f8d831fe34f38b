import { and, eq, getTableColumns, gte, lte, type SQL, type SQLWrapper } from 'drizzle-orm';
import type { SQLiteColumn, SQLiteTable } from 'drizzle-orm/sqlite-core';
import type { Database } from '../../archive/database.ts';
import type { EntryHead } from '../../archive/entries.ts';
import { inFolder, inProject } from '../../archive/in-project.ts';
import { entries, type SessionRow, sessions } from '../../archive/tables.ts';
import type { Item } from '../../archive/tombstones.ts';
import type { Steps } from '../../support/time-slices.ts';

/** For a table that needs more than a foreign key. Every rule is optional. */
export interface ForgetRules {
  /** Adds to the plan, once the messages are chosen. It must not write: a dry run calls it too. */
  plan?(plan: Plan): Steps;
  /** The count in the API's reply that this table's planned rows go into. */
  countAs?: 'facts' | 'checkpoints';
  /** Names the planned rows, so that importing an older export does not bring them back. */
  tombstones?(plan: Plan): Item[];
  /** Texts that the table keeps for a session's summaries. One that quotes deleted text takes its summary along. */
  summaryTexts?(db: Database, sessionKey: number): { summaryId: string; texts: string[] }[];
  /** Runs in the deletion's transaction, after the planned rows are deleted. */
  afterDelete?(plan: Plan, space: string): void;
  /** Runs in the same transaction, when the whole space is deleted. */
  afterSpaceDelete?(db: Database, space: string): void;
  /** Runs in the transaction that lifts a deletion. */
  afterLift?(db: Database, space: string): void;
}

type TableWith<Column extends string> = SQLiteTable & Record<Column, SQLiteColumn>;

/** How a table's rows are deleted. */
export type ForgetPolicy =
  /** By a foreign key, with the session, entry or other row that they belong to. */
  | { table: SQLiteTable; forget: 'cascade' }
  /** As soon as their session loses anything. For what is derived from a whole session, and can be rebuilt. */
  | { table: TableWith<'sessionKey'>; forget: 'with-any-entry' }
  /** Only with the whole space. */
  | { table: TableWith<'spaceKey'>; forget: 'with-space' }
  /** `core`: by the archive's own code. `never`: they hold nothing that was said. */
  | { table: SQLiteTable; forget: 'core' | 'never' | ForgetRules };

export function rulesOf(tables: ForgetPolicy[]): ForgetRules[] {
  return tables.flatMap(({ forget }) => (typeof forget === 'string' ? [] : forget));
}

/** What the user asked to delete. Each field narrows it. With none, it is the whole space. */
export interface Target {
  sessionKey?: number;
  messageId?: string;
  project?: string;
  /** With `project`: its other worktrees and clones too. */
  wholeRepository?: boolean;
  since?: number;
  until?: number;
  copies?: boolean;
}

/** What a deletion takes from one session. */
export interface SessionPlan {
  session: SessionRow;
  /** The user deleted the session itself, so imports do not recreate it. */
  isWhole: boolean;
  /** Its row is deleted: `isWhole`, or it loses all its messages. */
  isGone: boolean;
  hidesTitle: boolean;
  /** Messages, summaries, corrections and wordings of facts. */
  entries: Map<number, EntryHead>;
  /** The texts of pins that quote a deleted message. */
  pinTexts: string[];
}

/** Everything that a deletion takes. Planning writes nothing, so a dry run reports exactly the same. */
export class Plan {
  readonly db: Database;
  readonly spaceKey: number;
  readonly sessions = new Map<number, SessionPlan>();
  /** The keys of other rows to delete. */
  readonly rows = new Map<TableWith<'key'>, Set<number>>();
  readonly tables: ForgetPolicy[];
  /** Undefined when a feature deletes one of its own rows, and in all but the last step of a large deletion. */
  readonly target?: Target;
  /** In a step of a large deletion, the plan of all of it. */
  partOf?: Plan;

  constructor({ db, tables }: Pick<Plan, 'db' | 'tables'>, spaceKey: number, target?: Target) {
    this.db = db;
    this.tables = tables;
    this.spaceKey = spaceKey;
    this.target = target;
  }

  /** The space's entries that meet a condition, in order and without content. */
  find(condition: SQL | undefined): EntryHead[] {
    const { content: _content, ...head } = getTableColumns(entries);
    return this.db
      .select(head)
      .from(entries)
      .innerJoin(sessions, eq(sessions.key, entries.sessionKey))
      .where(and(eq(sessions.spaceKey, this.spaceKey), condition))
      .orderBy(entries.sessionKey, entries.position, entries.key)
      .all();
  }

  of(sessionKey: number): SessionPlan {
    const plan = this.sessions.get(sessionKey) ?? {
      session: this.db.select().from(sessions).where(eq(sessions.key, sessionKey)).get() as SessionRow,
      ...{ isWhole: false, isGone: false, hidesTitle: false, entries: new Map(), pinTexts: [] },
    };
    this.sessions.set(sessionKey, plan);
    return plan;
  }

  take(heads: EntryHead[]): void {
    for (const head of heads) this.of(head.sessionKey).entries.set(head.key, head);
  }

  /** The keys of a table's rows that will be deleted. Add to it to delete more. */
  rowsOf(table: TableWith<'key'>): Set<number> {
    const keys = this.rows.get(table) ?? new Set();
    this.rows.set(table, keys);
    return keys;
  }

  takeRows(table: TableWith<'key'>, condition: SQL | undefined): void {
    const rows = this.db.select({ key: table.key }).from(table).where(condition).all();
    for (const { key } of rows) this.rowsOf(table).add(Number(key));
  }

  /** Takes the rows that the target names, of a table whose rows may belong to a session, a project or the space. */
  takeTargeted(table: TableWith<'key' | 'spaceKey' | 'sessionKey' | 'project' | 'createdAt'>): void {
    const { target } = this;
    if (!target || target.messageId) return;
    const isTargeted = and(
      eq(table.spaceKey, this.spaceKey),
      target.sessionKey ? eq(table.sessionKey, target.sessionKey) : undefined,
      this.inTargetProject(table),
      inTimeRange(table.createdAt, target),
    );
    this.takeRows(table, isTargeted);
  }

  /** A delete takes the named folder alone, unless it asks for the whole repository. */
  inTargetProject(table: TableWith<'spaceKey' | 'project'>): SQL | undefined {
    const { project, wholeRepository } = this.target ?? {};
    if (!project) return undefined;
    return wholeRepository ? inProject(this.db, this.spaceKey, table, [project]) : inFolder(table.project, project);
  }

  has({ sessionKey, key }: Pick<EntryHead, 'sessionKey' | 'key'>): boolean {
    return this.sessions.get(sessionKey)?.entries.has(key) ?? false;
  }

  get entries(): EntryHead[] {
    return [...this.sessions.values()].flatMap((plan) => [...plan.entries.values()]);
  }
}

export function isMessage({ position }: EntryHead): boolean {
  return position !== null;
}

export function messagesOf(plan: SessionPlan): EntryHead[] {
  return [...plan.entries.values()].filter(isMessage);
}

export function summaryIdsOf(plan: SessionPlan): string[] {
  return [...plan.entries.values()].flatMap(({ kind, id }) => (kind === 'summary' ? id : []));
}

/** The sessions that are deleted or lose a message, and not just a summary or a fact. */
export function sessionsLosingMessages(plan: Plan): SessionPlan[] {
  return [...plan.sessions.values()].filter((part) => part.isGone || messagesOf(part).length > 0);
}

export function inTimeRange(time: SQLWrapper, { since, until }: Target): SQL | undefined {
  return and(since === undefined ? undefined : gte(time, since), until === undefined ? undefined : lte(time, until));
}

/** Without the hidden sessions that hold facts. */
export function conversationsOf(plan: Plan): SessionPlan[] {
  return [...plan.sessions.values()].filter(({ session }) => !session.holdsFacts);
}
