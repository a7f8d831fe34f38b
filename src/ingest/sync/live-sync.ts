import type { ExportPolicy } from '../../lifecycle/export/records.ts';
import type { Store } from '../../store/store.ts';
import { messageOf, Problem } from '../../support/problem.ts';
import { takeTurns } from '../../support/take-turns.ts';
import { repeatIfLost, WorkerProcess } from '../../support/worker-process.ts';
import { stampOf } from './file-stamp.ts';
import type { SyncContext } from './read-source.ts';
import { RootWatcher } from './root-watcher.ts';
import type { SyncRequest, SyncResult, SyncStatus } from './schemas.ts';
import { syncFile } from './sync-file.ts';
import { SyncProblems } from './sync-problems.ts';
import { SyncQueue } from './sync-queue.ts';
import { listRoot, watchRoots } from './watch-roots.ts';

const TICK_MS = 1000;
/** Events can be lost, and network folders send none, so every file is looked at now and then. */
const SCAN_MS = { watching: 60_000, polling: 3000 };
/** A scan that finds a file younger than this takes it for one in use. */
const LIVE_MS = 120_000;

const IDLE: SyncStatus = {
  watching: [],
  exclude: [],
  pending: 0,
  caughtUp: true,
  lastSyncAt: null,
  problems: [],
  problemCount: 0,
};

/** Keeps a space up to date with the watched folders. */
export class LiveSync {
  readonly #context: SyncContext;
  #watchers: RootWatcher[] = [];
  readonly #problems: SyncProblems;
  readonly #queue = new SyncQueue((path) => this.#sync(path));
  /** A file is read by one caller at a time, whether it is watched or asked for. */
  readonly #inTurn = takeTurns();
  /** Each file's stamp when it was last dealt with. */
  readonly #stamps = new Map<string, string>();
  readonly #fileCounts = new Map<RootWatcher, number>();
  #scannedAt?: number;
  #hasGap = false;
  /** The files of the first scan that have not been dealt with. */
  #behind?: Set<string>;
  #lastSyncAt?: Date;
  #ticking?: Promise<void>;
  #timer?: NodeJS.Timeout;
  #isClosed = false;

  constructor(store: Store, tables: ExportPolicy[]) {
    const worker: SyncContext['worker'] = new WorkerProcess({ script: 'ingest/sync/sync-worker.js', background: true });
    this.#context = { store, tables, worker, space: store.settings.watchSpace };
    this.#problems = new SyncProblems(store.log);
  }

  /** Does nothing when the settings ask for no watching. */
  start(): void {
    const { settings, log } = this.#context.store;
    if (settings.watch === false) return;
    log.info({ space: settings.watchSpace, paths: settings.watch }, 'Watching for new turns and notes');
    const listener = { onChange: (path: string) => this.#queue.addChanged(path), onGap: () => (this.#hasGap = true) };
    this.#watchers = watchRoots(settings).map((root) => new RootWatcher(root, listener));
    this.#ticking = this.#tick();
  }

  status(space: string): SyncStatus {
    if (!this.#ticking || space !== this.#context.space) return IDLE;
    return {
      watching: this.#watchers.map((watcher) => {
        const { root, state } = watcher;
        return { path: root.path, agent: root.agent ?? null, state, files: this.#fileCounts.get(watcher) ?? 0 };
      }),
      exclude: this.#context.store.settings.exclude,
      pending: this.#queue.size,
      caughtUp: this.#behind?.size === 0,
      lastSyncAt: this.#lastSyncAt?.toISOString() ?? null,
      ...this.#problems.summary(),
    };
  }

  /** Stores what one file has gained, watched or not. */
  syncNow(space: string, { path, sessionId }: SyncRequest): Promise<SyncResult> {
    return this.#inTurn(path, async () => {
      const file = await stampOf(path);
      if (!file) throw new Problem(404, `The service finds no file at ${path}. Upload it instead.`);
      const { added, problem } = await repeatIfLost(() =>
        syncFile({ ...this.#context, space }, path, file, { sessionId }),
      );
      return { added, problem: problem ?? null };
    });
  }

  /** Has every watched file looked at again, changed or not. */
  rescan(): void {
    this.#stamps.clear();
    this.#hasGap = true;
  }

  /** A read that is cut short is taken up at the next start. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await Promise.all([this.#queue.close(), this.#context.worker.close(), this.#ticking]);
    await Promise.all(this.#watchers.map((watcher) => watcher.close()));
  }

  async #tick(): Promise<void> {
    const taken = new Set<string>();
    for (const watcher of this.#watchers) await watcher.refresh(taken);
    const pause = SCAN_MS[this.#watchers.some(({ state }) => state === 'polling') ? 'polling' : 'watching'];
    if (this.#hasGap || this.#scannedAt === undefined || Date.now() - this.#scannedAt > pause) await this.#scan();
    this.#problems.logLasting();
    if (!this.#isClosed) this.#timer = setTimeout(() => (this.#ticking = this.#tick()), TICK_MS);
  }

  async #scan(): Promise<void> {
    this.#hasGap = false;
    const [visited, present] = [new Set<string>(), new Set<string>()];
    const changed: { path: string; modifiedAt: number }[] = [];
    for (const watcher of this.#watchers) {
      const { root, state, problem } = watcher;
      const { files, unreadable } = await listRoot(root, visited);
      this.#fileCounts.set(watcher, files.length);
      const troubles = new Map([...unreadable].map(([path, error]) => [path, messageOf(error)]));
      if (problem) troubles.set(root.path, problem);
      if (state === 'missing' && !root.agent) troubles.set(root.path, 'There is no such file or folder yet.');
      for (const [path, message] of troubles) this.#problems.set(path, message);
      for (const path of [...files, ...troubles.keys()]) present.add(path);
      for (const path of files) {
        const file = await stampOf(path);
        if (file && file.stamp !== this.#stamps.get(path)) changed.push({ path, modifiedAt: file.modifiedAt });
      }
    }
    this.#problems.keepOnly((path) => present.has(path) || this.#stamps.has(path));
    for (const path of this.#stamps.keys()) if (!present.has(path)) this.#queue.addBacklog(path);
    for (const { path, modifiedAt } of changed.sort((a, b) => b.modifiedAt - a.modifiedAt)) {
      if (this.#scannedAt !== undefined && Date.now() - modifiedAt < LIVE_MS) this.#queue.addChanged(path);
      else this.#queue.addBacklog(path);
    }
    this.#behind ??= new Set(changed.map(({ path }) => path));
    this.#scannedAt = Date.now();
  }

  async #sync(path: string): Promise<void> {
    try {
      const file = await stampOf(path);
      if (!file) {
        this.#stamps.delete(path);
        return this.#problems.set(path, undefined);
      }
      if (file.stamp === this.#stamps.get(path)) return;
      const isNamed = this.#watchers.some(({ root }) => root.path === path);
      const { added, problem, wasReported } = await this.#inTurn(path, () =>
        repeatIfLost(() => syncFile(this.#context, path, file, { isNamed })),
      );
      this.#stamps.set(path, file.stamp);
      this.#problems.set(path, problem, wasReported);
      if (added > 0) this.#lastSyncAt = new Date();
    } catch (error) {
      // Its stamp is not noted, so the next scan tries again.
      this.#problems.set(path, messageOf(error));
    } finally {
      this.#behind?.delete(path);
    }
  }
}
