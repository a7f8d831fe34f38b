export type { Audit, AuditInfo, AuditInput, AuditList, SessionAudit, SummaryAudit } from '../app/schemas/audit.ts';
export type {
  Brief,
  BriefInput,
  BriefItem,
  Checkpoint,
  CheckpointInput,
  ResumeInput,
} from '../app/schemas/checkpoints.ts';
export type { ContextInput, ContextStatus } from '../app/schemas/context.ts';
export type { Fact, FactChanges, FactCorrection, FactInput } from '../app/schemas/facts.ts';
export type { Deletion, DeletionList, ForgetInput, ForgetResult } from '../app/schemas/forget.ts';
export type { ImportResult } from '../app/schemas/imports.ts';
export type { Key, KeyInput, KeyList, NewKey } from '../app/schemas/keys.ts';
export type { OverlapInput, OverlapResult } from '../app/schemas/overlap.ts';
export type { Hit, RecallInput, RecallResult } from '../app/schemas/recall.ts';
export type {
  MemoryAudit,
  MemoryComparison,
  MemoryList,
  MemoryVersion,
  RollingInput,
  RollingStatus,
} from '../app/schemas/session-memory.ts';
export type {
  AppendResult,
  Message,
  MessageInput,
  MessagePage,
  Session,
  SessionInfo,
  SessionInput,
  SessionList,
  Summary,
  SummaryInput,
} from '../app/schemas/sessions.ts';
export type { SpaceStatus, Status } from '../app/schemas/status.ts';
export type { SyncStatus } from '../app/sync/status-schema.ts';
export type { ContextResult } from '../context/types.ts';
export type { Client } from './client.ts';
export { createClient } from './create-client.ts';
export type { ClientOptions, ImportOptions, RequestOptions, WriteOptions } from './options.ts';
export type { AuditOptions } from './parts/audit.ts';
export { ThreadkeepError } from './threadkeep-error.ts';
