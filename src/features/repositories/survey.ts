import { setImmediate, setTimeout } from 'node:timers/promises';
import { and, eq, gt, isNotNull, max, sql } from 'drizzle-orm';
import QuickLRU from 'quick-lru';
import { prepared } from '../../archive/database.ts';
import { linkStoredPushes } from '../../archive/logged-remotes.ts';
import { mainCheckoutOf, Repositories } from '../../archive/repositories.ts';
import { findSpace, listSpaces, spaceName } from '../../archive/spaces.ts';
import { sessions } from '../../archive/tables.ts';
import type { Store } from '../../store/store.ts';
import { messageOf } from '../../support/problem.ts';
import { hadLimitedWriter } from '../keys/queries.ts';
import { readCheckout } from './read-checkout.ts';
import { projectsOfSpace, saveLinks, tablesWithProjects } from './repositories.ts';

/** What was read of a folder holds this long. */
const FRESH_MS = 60_000;
/** A request goes on without the answer of a slow network drive. */
const PATIENCE_MS = 1000;

/** For each table, the projects of the rows after a key. Every request asks, so the statements are prepared. */
const newProjects = prepared((db) =>
  tablesWithProjects.map((table) => ({
    table,
    after: db
      .select({ spaceKey: table.spaceKey, project: table.project, last: max(table.key) })
      .from(table)
      .where(gt(table.key, sql.placeholder('key')))
      .groupBy(table.project, table.spaceKey)
      .prepare(),
  })),
);

/** Learns the repositories of projects from this machine's disk, and from the pushes in stored sessions. */
export class RepositorySurvey {
  readonly #store: Store;
  readonly #looks = new QuickLRU<string, Promise<void>>({ maxSize: 10_000, maxAge: FRESH_MS });
  /** For each table, the last row whose project was looked at. */
  readonly #reached = new Map<object, number>();
  #catchingUp?: Promise<unknown>;
  #timer?: NodeJS.Timeout;
  #isClosed = false;
  readonly #warn = (error: unknown): void =>
    this.#store.log.warn(`Repositories may be incomplete. ${messageOf(error)}`);

  constructor(store: Store) {
    this.#store = store;
  }

  /** Goes through all that is stored, and then keeps up, so that a worktree is known before it is removed. */
  start(): void {
    const { db, settings } = this.#store;
    if (settings.readOnlyNode) return;
    for (const { name } of listSpaces(db)) this.scan(name).catch(this.#warn);
    this.#timer = setInterval(() => {
      // A session may have got its project since, and a folder may have become a checkout.
      this.#reached.clear();
      this.catchUp().catch(this.#warn);
    }, FRESH_MS).unref();
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#timer);
  }

  /** Reads these folders. Only a caller without limits may name them: the result tells what is on the disk. */
  async lookAt(space: string, paths: string[]): Promise<void> {
    const spaceKey = findSpace(this.#store.db, space);
    if (!spaceKey || paths.length === 0) return;
    const looks = paths.map((path) => {
      const id = `${spaceKey}:${path}`;
      const look = this.#looks.get(id) ?? this.#read(spaceKey, path).catch(this.#warn);
      if (!this.#looks.has(id)) this.#looks.set(id, look);
      return look;
    });
    await Promise.race([Promise.all(looks), setTimeout(PATIENCE_MS, undefined, { ref: false })]);
  }

  /** Reads the projects of the rows that were added since the last call. */
  async catchUp(): Promise<void> {
    if (this.#isClosed) return;
    const { db } = this.#store;
    const looks = newProjects(db).flatMap(({ table, after }) => {
      const rows = after.all({ key: this.#reached.get(table) ?? 0 });
      return rows.map(({ spaceKey, project, last }) => {
        this.#reached.set(table, Math.max(Number(last), this.#reached.get(table) ?? 0));
        return project && this.#lookAtStored(spaceName(db, spaceKey) as string, [project]);
      });
    });
    if (looks.length > 0) this.#catchingUp = Promise.allSettled([this.#catchingUp, ...looks]).then(() => {});
    await this.#catchingUp;
  }

  /** Reads every stored project afresh, and the sessions of those that stay unknown. */
  async scan(space: string): Promise<void> {
    const { db } = this.#store;
    const spaceKey = findSpace(db, space);
    if (!spaceKey) return;
    this.forgetLooks();
    await this.#lookAtStored(space, projectsOfSpace(db, spaceKey));
    if (this.#isClosed) return;
    const onBranch = db
      .select()
      .from(sessions)
      .where(and(eq(sessions.spaceKey, spaceKey), isNotNull(sessions.gitBranch)))
      .all();
    for (const session of onBranch) {
      if (!session.project || new Repositories(db, spaceKey).stepFrom(mainCheckoutOf(session.project))) continue;
      linkStoredPushes(db, session);
      await setImmediate();
      if (this.#isClosed) return;
    }
  }

  /** Call it after links were deleted, so that a folder that is used again is read again. */
  forgetLooks(): void {
    this.#looks.clear();
  }

  /** A limited key could store a path just to have it read, so a space that one could write to is left alone. */
  async #lookAtStored(space: string, paths: string[]): Promise<void> {
    if (!hadLimitedWriter(this.#store.db, space)) await this.lookAt(space, paths);
  }

  async #read(spaceKey: number, path: string): Promise<void> {
    const links = await readCheckout(path);
    // The folder may become a checkout at any moment.
    if (links.length === 0) this.#looks.delete(`${spaceKey}:${path}`);
    else if (!this.#isClosed && spaceName(this.#store.db, spaceKey)) saveLinks(this.#store, spaceKey, links, 'git');
  }
}
