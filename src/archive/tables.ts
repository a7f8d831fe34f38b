import { sql } from 'drizzle-orm';
import { index, integer, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { entryKinds, Role, Source, SummarySources } from '../transcripts/types.ts';

export type EntryKind = (typeof entryKinds)[number];

/** A rolling summary is written from just the messages that it covers. Any other is standard. */
export type SummaryKind = 'standard' | 'rolling';

export const indexStages = ['keywords', 'vectors'] as const;
export type IndexStage = (typeof indexStages)[number];

// Keys are internal and never reused, so a stale index row cannot point at newer data. Times are epoch milliseconds.

export const spaces = sqliteTable('spaces', {
  key: integer('key').primaryKey({ autoIncrement: true }),
  name: text('name').notNull().unique(),
  /** JSON: what a new session's context starts with. */
  contextSettings: text('context_settings'),
});

export const sessions = sqliteTable(
  'sessions',
  {
    key: integer('key').primaryKey({ autoIncrement: true }),
    spaceKey: integer('space_key')
      .notNull()
      .references(() => spaces.key),
    id: text('id').notNull(),
    source: text('source').$type<Source>().notNull(),
    title: text('title'),
    project: text('project'),
    gitBranch: text('git_branch'),
    parentId: text('parent_id'),
    /** The imported file that last added to it. */
    origin: text('origin'),
    createdAt: integer('created_at').notNull(),
    /** The time of its newest message. */
    updatedAt: integer('updated_at').notNull(),
    messageCount: integer('message_count').notNull().default(0),
    /** A hidden session for facts that have no source. It is never listed, counted or found by id. */
    holdsFacts: integer('holds_facts', { mode: 'boolean' }).notNull().default(false),
  },
  (table) => [
    uniqueIndex('sessions_id').on(table.spaceKey, table.id, table.holdsFacts),
    index('sessions_recent').on(table.spaceKey, table.updatedAt),
    index('sessions_origin').on(table.spaceKey, table.origin),
  ],
);

/** Everything that recall can find: messages, summaries, facts and the sections of notes. */
export const entries = sqliteTable(
  'entries',
  {
    key: integer('key').primaryKey({ autoIncrement: true }),
    sessionKey: integer('session_key')
      .notNull()
      .references(() => sessions.key, { onDelete: 'cascade' }),
    kind: text('kind').$type<EntryKind>().notNull(),
    id: text('id').notNull(),
    /** Orders a session's messages, with gaps for insertions. Null for a summary or fact, which is outside that order. */
    position: integer('position'),
    role: text('role').$type<Role>(),
    name: text('name'),
    createdAt: integer('created_at').notNull(),
    /** Null while it is part of the conversation. Otherwise the highest entry key when it was superseded. */
    supersededAt: integer('superseded_at'),
    hash: text('hash').notNull(),
    model: text('model'),
    /** JSON. */
    usage: text('usage'),
    /** For a summary, the keys of the first and last message that it covers. */
    coversFrom: integer('covers_from'),
    coversTo: integer('covers_to'),
    /** JSON. To read a later column SQLite must load this one, unless that column is null. */
    content: text('content').notNull(),
    /** Null unless the entry is a summary. */
    summaryKind: text('summary_kind').$type<SummaryKind>(),
    /** 1 if its file gave no time, so that `createdAt` is the export's date or the file's own. Else null. */
    timeIsGuess: integer('time_is_guess').$type<1>(),
  },
  (table) => [
    index('entries_id').on(table.sessionKey, table.id),
    index('entries_order').on(table.sessionKey, table.position),
    index('entries_roles').on(table.sessionKey, table.role, table.position).where(sql`superseded_at is null`),
  ],
);

/** Each row says: make this stage of the index agree with the archive about this entry. */
export const indexTasks = sqliteTable(
  'index_tasks',
  {
    sequence: integer('sequence').primaryKey({ autoIncrement: true }),
    spaceKey: integer('space_key').notNull(),
    stage: text('stage').$type<IndexStage>().notNull(),
    entryKey: integer('entry_key').notNull(),
    /** The entry's time. The newest go first. */
    createdAt: integer('created_at').notNull(),
    /** The index may already hold rows for the entry, which must go first. */
    stale: integer('stale', { mode: 'boolean' }).notNull(),
  },
  (table) => [
    uniqueIndex('index_tasks_entry').on(table.entryKey, table.stage),
    index('index_tasks_next').on(table.stage, table.spaceKey, table.createdAt),
    index('index_tasks_oldest').on(table.stage, table.spaceKey),
  ],
);

/** Which layout and model each stage of a space's index was built with. */
export const indexVersions = sqliteTable(
  'index_versions',
  {
    spaceKey: integer('space_key').notNull(),
    stage: text('stage').$type<IndexStage>().notNull(),
    version: text('version').notNull(),
    /** The embedding model's manifest, as JSON. */
    model: text('model'),
    /** The version and model of the old table, which serves searches until the new one is complete. */
    outgoingVersion: text('outgoing_version'),
    outgoingModel: text('outgoing_model'),
  },
  (table) => [uniqueIndex('index_versions_stage').on(table.spaceKey, table.stage)],
);

/** The last known version of each LanceDB table. It reveals a table that has lost its newest files. */
export const indexTables = sqliteTable('index_tables', {
  name: text('name').primaryKey(),
  /** Tells a table from an earlier one of the same name. */
  generation: text('generation').notNull(),
  /** The LanceDB version that holds every completed task. */
  written: integer('written').notNull(),
  /** The version that read-only nodes search. */
  shown: integer('shown').notNull(),
  /** During a rebuild, the sequence number of its last task. Else 0. */
  rebuildUntil: integer('rebuild_until').notNull(),
});

/** A correction is an entry of its own. The summary's entry never changes, so importing it again does nothing. */
export const summaryCorrections = sqliteTable(
  'summary_corrections',
  {
    entryKey: integer('entry_key')
      .primaryKey()
      .references(() => entries.key, { onDelete: 'cascade' }),
    sessionKey: integer('session_key').notNull(),
    summaryId: text('summary_id').notNull(),
    /** The hash of the text that it corrects. It lapses when the summary is written anew. */
    corrects: text('corrects').notNull(),
    createdAt: integer('created_at').notNull(),
  },
  (table) => [index('summary_corrections_summary').on(table.sessionKey, table.summaryId)],
);

/** What an agent's log told of a summary's originals. Few summaries have a row, and only the audit reads it. */
export const summarySources = sqliteTable('summary_sources', {
  summaryKey: integer('summary_key')
    .primaryKey()
    .references(() => entries.key, { onDelete: 'cascade' }),
  sources: text('sources', { mode: 'json' }).$type<SummarySources>().notNull(),
});

/** The number of an entry's line, in a log whose rewinds name a line. */
export const logOrdinals = sqliteTable('log_ordinals', {
  entryKey: integer('entry_key')
    .primaryKey()
    .references(() => entries.key, { onDelete: 'cascade' }),
  ordinal: integer('ordinal').notNull(),
});

/** A rewind that started a new file. It takes back the lines from `ordinal` on that were written before it. */
export const logRewinds = sqliteTable(
  'log_rewinds',
  {
    sessionKey: integer('session_key')
      .notNull()
      .references(() => sessions.key, { onDelete: 'cascade' }),
    ordinal: integer('ordinal').notNull(),
    createdAt: integer('created_at').notNull(),
  },
  (table) => [uniqueIndex('log_rewinds_session').on(table.sessionKey, table.createdAt, table.ordinal)],
);

/** Only the target of a foreign key. The facts feature defines the table. */
const facts = sqliteTable('facts', { key: integer('key').primaryKey() });

/** Words that a fact or a correction has replaced. Recall reads these marks. */
export const outdated = sqliteTable(
  'outdated',
  {
    key: integer('key').primaryKey({ autoIncrement: true }),
    spaceKey: integer('space_key').notNull(),
    entryKey: integer('entry_key')
      .notNull()
      .references(() => entries.key, { onDelete: 'cascade' }),
    /** The entry's hash, which its copies in forked sessions share. */
    hash: text('hash').notNull(),
    /** Null for an earlier version of a fact or summary, which is outdated as a whole. */
    quote: text('quote'),
    factKey: integer('fact_key').references(() => facts.key, { onDelete: 'cascade' }),
    /** The entry that replaces it. Null when the fact was retired. */
    replacedBy: integer('replaced_by'),
    /** The user marked it. The other rows are derived from versions. */
    isNamed: integer('is_named', { mode: 'boolean' }).notNull(),
  },
  (table) => [
    index('outdated_hash').on(table.spaceKey, table.hash),
    index('outdated_entry').on(table.entryKey),
    index('outdated_fact').on(table.factKey),
  ],
);

/** Who says that a folder belongs to a repository, the most trusted first. */
export const linkSources = ['user', 'git', 'log', 'push'] as const;

/** Links lead from a worktree to its main checkout, and from there to the remote. They cover subfolders too. */
export const folderLinks = sqliteTable(
  'folder_links',
  {
    spaceKey: integer('space_key')
      .notNull()
      .references(() => spaces.key),
    folder: text('folder').notNull(),
    source: text('source', { enum: linkSources }).notNull(),
    /** Another folder, a remote without credentials, or a name. The folder itself, if it stands alone. */
    partOf: text('part_of').notNull(),
  },
  (table) => [uniqueIndex('folder_links_folder').on(table.spaceKey, table.folder, table.source)],
);

export const deletionKinds = ['message', 'session', 'project', 'range', 'space'] as const;
export type DeletionKind = (typeof deletionKinds)[number];

// Deletions and tombstones outlive what was deleted, so they hold hashes instead of names, ids and text.

export const deletions = sqliteTable(
  'deletions',
  {
    key: integer('key').primaryKey({ autoIncrement: true }),
    spaceHash: text('space_hash').notNull(),
    kind: text('kind').$type<DeletionKind>().notNull(),
    createdAt: integer('created_at').notNull(),
    /** JSON: how many things of each kind went. */
    counts: text('counts').notNull(),
    /** For one that came in the export of another space: that space's name, which is part of its tombstones' hashes. */
    madeIn: text('made_in'),
  },
  (table) => [index('deletions_space').on(table.spaceHash)],
);

/** What one deletion took from one session. It keeps files and live clients from bringing that back. */
export const tombstones = sqliteTable(
  'tombstones',
  {
    key: integer('key').primaryKey({ autoIncrement: true }),
    deletionKey: integer('deletion_key')
      .notNull()
      .references(() => deletions.key, { onDelete: 'cascade' }),
    /** A hash of the space and the session's id. */
    sessionHash: text('session_hash').notNull(),
    /** For a session that came without an id: a hash of the space, and of its file or its proxied chat's opening. */
    clueHash: text('clue_hash'),
    /** The session's id, if Threadkeep made it up from hashes. */
    derivedId: text('derived_id'),
    /** The session itself was deleted, and not just messages of it. */
    isWhole: integer('is_whole', { mode: 'boolean' }).notNull(),
    hidesTitle: integer('hides_title', { mode: 'boolean' }).notNull(),
    /** JSON: lists of hashes. */
    marks: text('marks').notNull(),
  },
  (table) => [
    index('tombstones_session').on(table.sessionHash),
    index('tombstones_clue').on(table.clueHash),
    index('tombstones_deletion').on(table.deletionKey),
  ],
);

export type SessionRow = typeof sessions.$inferSelect;
export type EntryRow = typeof entries.$inferSelect;
export type IndexTableRow = typeof indexTables.$inferSelect;
export type OutdatedRow = typeof outdated.$inferSelect;
export type DeletionRow = typeof deletions.$inferSelect;
export type FolderLink = typeof folderLinks.$inferSelect;
