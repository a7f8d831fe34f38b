import type { ModelInfo } from '../context/models/catalogue.ts';
import type { SettingChanges } from '../context/settings.ts';
import type { Pin } from '../context/summary/types.ts';
import type { ContextResult } from '../context/types.ts';
import type { FileHistory, FileHistoryQuery } from '../features/digests/schemas.ts';
import type {
  Activity,
  CompactInput,
  ContextInput,
  ContextStatus,
  UndoInput,
} from '../features/live-context/schemas.ts';
import type { ModelInput, ModelList, ModelListQuery } from '../features/models/schemas.ts';
import type { Reminder, RemindInput } from '../features/reminders/schemas.ts';
import type { OverlapInput, OverlapResult } from '../features/search/overlap-schemas.ts';
import type { RecallInput, RecallResult } from '../features/search/schemas.ts';
import type {
  AppendResult,
  Ids,
  ListedSession,
  Message,
  MessagePage,
  PageQuery,
  Session,
  SessionInput,
  SessionList,
  SessionListQuery,
  SessionQuery,
  Summary,
  SummaryInput,
} from '../features/sessions/schemas.ts';
import type { SpaceStatus, Status } from '../features/status/schemas.ts';
import type { ImportResult } from '../ingest/import/schemas.ts';
import type { SyncRequest, SyncResult, SyncStatus } from '../ingest/sync/schemas.ts';
import type { ImportBody, ImportOptions, Paged, RequestOptions, WriteOptions } from './options.ts';
import type { AuditMethods } from './parts/audit.ts';
import type { CheckpointMethods } from './parts/checkpoints.ts';
import type { FactMethods } from './parts/facts.ts';
import type { ForgetMethods } from './parts/forget.ts';
import type { KeyMethods } from './parts/keys.ts';
import type { MaintenanceMethods } from './parts/maintenance.ts';
import type { RepositoryMethods } from './parts/repositories.ts';
import type { RuleMethods } from './parts/rules.ts';
import type { SessionMemoryMethods } from './parts/session-memory.ts';

/**
 * One space of a Threadkeep service. In the `iterate` methods, `limit` is the size of each page fetched.
 *
 * @example
 * for await (const session of client.iterateSessions({ source: 'codex' })) console.log(session.title);
 */
export interface Client
  extends AuditMethods,
    KeyMethods,
    MaintenanceMethods,
    ForgetMethods,
    FactMethods,
    CheckpointMethods,
    RepositoryMethods,
    RuleMethods,
    SessionMemoryMethods {
  /** Resolves when the service can take writes and queries. */
  health(options?: RequestOptions): Promise<void>;
  /** The whole service: its model, its errors and every space. */
  status(options?: RequestOptions): Promise<Status>;
  /** This space's counts and indexing backlog. */
  spaceStatus(options?: RequestOptions): Promise<SpaceStatus>;
  /** What the service watches for this space, and what went wrong. */
  syncStatus(options?: RequestOptions): Promise<SyncStatus>;
  /** Stores what a transcript on the service's machine has gained. It needs the key in the data folder. */
  syncFile(input: SyncRequest, options?: RequestOptions): Promise<SyncResult>;
  /** Finds what was said, best first. */
  recall(input: RecallInput, options?: RequestOptions): Promise<RecallResult>;
  /** The few earlier passages that an agent should know of before it answers a prompt. Mostly there are none. */
  remind(input: RemindInput, options?: RequestOptions): Promise<Reminder>;
  /** Finds earlier passages that make the same point as a draft. */
  overlap(input: OverlapInput, options?: RequestOptions): Promise<OverlapResult>;
  /** The sessions that changed or read a file, wrote a line of it or made a commit, each with its request. */
  fileHistory(options: Paged<FileHistoryQuery> & { path: string }): Promise<FileHistory>;
  /** One page of sessions with their digests, newest first. */
  listSessions(options?: Paged<SessionListQuery>): Promise<SessionList>;
  iterateSessions(options?: Paged<SessionListQuery>): AsyncIterable<ListedSession>;
  /** A session, its summaries and one page of its messages. */
  getSession(id: string, options?: Paged<SessionQuery>): Promise<Session>;
  iterateMessages(id: string, options?: Paged<SessionQuery>): AsyncIterable<Message>;
  /** The whole ids for the short ones that the MCP tools and briefs show. */
  expandIds(ids: Ids, options?: RequestOptions): Promise<Ids>;
  /** Stores a whole session. It is safe to repeat. */
  putSession(id: string, input: SessionInput, options?: WriteOptions): Promise<Session>;
  /** Adds messages to the end of a session. */
  appendMessages(id: string, input: SessionInput, options?: WriteOptions): Promise<AppendResult>;
  deleteSession(id: string, options?: WriteOptions): Promise<void>;
  addSummary(sessionId: string, input: SummaryInput, options?: WriteOptions): Promise<Summary>;
  getSummary(sessionId: string, summaryId: string, options?: RequestOptions): Promise<Summary>;
  /** One page of the messages that a summary covers. */
  listOriginals(sessionId: string, summaryId: string, options?: Paged<PageQuery>): Promise<MessagePage>;
  iterateOriginals(sessionId: string, summaryId: string, options?: Paged<PageQuery>): AsyncIterable<Message>;
  /**
   * Imports a transcript of any known format, and counts what was new.
   *
   * @example
   * await client.importFile(createReadStream(path), { name: path, onProgress: console.log });
   */
  importFile(body: ImportBody, options?: ImportOptions): Promise<ImportResult>;
  /** Archives a history, and gives the list to send to the model. */
  prepareContext<Message, System = never>(
    sessionId: string,
    input: ContextInput & { messages: Message[]; system?: System },
    options?: WriteOptions,
  ): Promise<ContextResult<Message, System>>;
  /** How full the window is, the cost, the settings and the compactions. */
  getContext(sessionId: string, options?: RequestOptions): Promise<ContextStatus>;
  /** On an empty session they also become the space's defaults. */
  changeContextSettings(sessionId: string, changes: SettingChanges, options?: RequestOptions): Promise<ContextStatus>;
  setPins(sessionId: string, pins: Pin[], options?: RequestOptions): Promise<ContextStatus>;
  setActivity(sessionId: string, activity: Activity, options?: RequestOptions): Promise<ContextStatus>;
  compact(sessionId: string, input?: CompactInput, options?: WriteOptions): Promise<ContextStatus>;
  undoCompaction(sessionId: string, input?: UndoInput, options?: RequestOptions): Promise<ContextStatus>;
  /** Answers a model's call of `history_read` or `history_grep`. */
  runHistoryTool(sessionId: string, name: string, input: object, options?: RequestOptions): Promise<string>;
  listModels(options?: Paged<ModelListQuery>): Promise<ModelList>;
  /** Adds a chat model to this space's list. */
  putModel(model: ModelInput, options?: RequestOptions): Promise<ModelInfo>;
  deleteModel(id: string, options?: RequestOptions): Promise<void>;
  /** Starts work on this space's indexing backlog. `threadkeep serve` does so without being asked. */
  resumeIndexing(options?: RequestOptions): Promise<void>;
}
