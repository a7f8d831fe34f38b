import { auditTables } from '../features/audits/tables.ts';
import { briefTables } from '../features/briefs/tables.ts';
import { checkpointTables } from '../features/checkpoints/lifecycle.ts';
import { digestTables } from '../features/digests/tables.ts';
import { factTables } from '../features/facts/lifecycle.ts';
import { keyTables } from '../features/keys/tables.ts';
import { contextTables } from '../features/live-context/lifecycle.ts';
import { modelTables } from '../features/models/lifecycle.ts';
import { reminderTables } from '../features/reminders/tables.ts';
import { repositoryTables } from '../features/repositories/lifecycle.ts';
import { rollingTables } from '../features/rolling-summaries/lifecycle.ts';
import { ruleTables } from '../features/rules/lifecycle.ts';
import { syncTables } from '../ingest/sync/lifecycle.ts';
import { coreTables, type TableDeclaration } from '../lifecycle/table-declaration.ts';

/**
 * Every table of the archive. Deletions are planned and exports are written in this order, so a table comes after
 * those that its rows are made from.
 */
export const declaredTables: TableDeclaration[] = [
  ...coreTables,
  ...contextTables,
  ...modelTables,
  ...rollingTables,
  ...factTables,
  ...checkpointTables,
  ...repositoryTables,
  ...auditTables,
  ...digestTables,
  ...ruleTables,
  ...reminderTables,
  ...briefTables,
  ...keyTables,
  ...syncTables,
];
