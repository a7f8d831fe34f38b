import { carryCorrections } from '../archive/summary-corrections.ts';
import {
  deletions,
  entries,
  indexTables,
  indexTasks,
  indexVersions,
  logOrdinals,
  logRewinds,
  outdated,
  sessions,
  spaces,
  summaryCorrections,
  tombstones,
} from '../archive/tables.ts';
import { deletionRecord } from './export/deletion-records.ts';
import type { ExportPolicy } from './export/records.ts';
import type { ForgetPolicy } from './forget/plan.ts';
import { erasures } from './forget/tables.ts';
import type { MaskPolicy } from './mask/policy.ts';
import type { ReplicaPolicy } from './replica/sources.ts';
import { replicaRows, replicaState } from './replica/tables.ts';

/**
 * How a table is forgotten, masked, exported and replicated. Each feature declares its own tables, and the
 * service hands the list of all of them to the four mechanisms, which know no feature.
 */
export type TableDeclaration = ForgetPolicy & MaskPolicy & ExportPolicy & ReplicaPolicy;

/** The tables of the archive and of the mechanisms themselves. */
export const coreTables: TableDeclaration[] = [
  { table: spaces, forget: 'core', mask: { keep: [spaces.name] }, export: 'core', replicate: true },
  { table: sessions, forget: 'core', export: 'core', replicate: true },
  { table: entries, forget: 'core', export: 'core', replicate: true },
  {
    table: summaryCorrections,
    forget: 'cascade',
    mask: { afterMask: carryCorrections },
    export: 'core',
    replicate: true,
  },
  { table: outdated, forget: 'cascade', export: 'with-parent', replicate: true },
  { table: logOrdinals, forget: 'cascade', export: 'derived', replicate: false },
  { table: logRewinds, forget: 'cascade', export: 'derived', replicate: false },
  // A deleted space may have very many, so the index removes them in steps when it drops the space.
  { table: indexTasks, forget: 'core', mask: 'never', export: 'derived', replicate: false },
  { table: indexVersions, forget: 'with-space', mask: 'never', export: 'derived', replicate: true },
  // The index removes a row when it drops that LanceDB table.
  { table: indexTables, forget: 'core', mask: 'never', export: 'derived', replicate: true },
  { table: deletions, forget: 'never', mask: 'never', export: [deletionRecord], replicate: false },
  { table: tombstones, forget: 'never', mask: 'never', export: 'with-parent', replicate: false },
  { table: erasures, forget: 'never', export: 'never', replicate: false },
  { table: replicaRows, forget: 'never', mask: 'never', export: 'never', replicate: false },
  { table: replicaState, forget: 'never', mask: 'never', export: 'never', replicate: false },
];
