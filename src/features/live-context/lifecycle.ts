import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Database, inJson } from '../../archive/database.ts';
import { isLive } from '../../archive/entries.ts';
import { entries } from '../../archive/tables.ts';
import { identityHash } from '../../context/identity.ts';
import { type SettingChanges, settingChangesSchema } from '../../context/settings.ts';
import type { StoredCompaction } from '../../context/state.ts';
import { address, type RecordType } from '../../lifecycle/export/records.ts';
import {
  type ForgetRules,
  messagesOf,
  type Plan,
  type SessionPlan,
  sessionsLosingMessages,
  summaryIdsOf,
} from '../../lifecycle/forget/plan.ts';
import { type Carried, quotesOf, takeSummariesCarrying } from '../../lifecycle/forget/quotes.ts';
import type { MaskRules } from '../../lifecycle/mask/policy.ts';
import type { TableDeclaration } from '../../lifecycle/table-declaration.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Steps } from '../../support/time-slices.ts';
import type { ContextRecord } from './context-record.ts';
import {
  addCompaction,
  compactionKeys,
  readCompaction,
  readContextRecord,
  readSpaceDefaults,
  writeContextRecord,
  writeSpaceDefaults,
} from './queries.ts';
import { contextStatusSchema } from './schemas.ts';
import { addedReminders, compactions, contexts, replyHandles } from './tables.ts';

const status = contextStatusSchema.shape;
const compactionState = z.object({
  hash: z.string(),
  segments: z.array(z.looseObject({})),
  recipe: z.looseObject({ tokens: z.number(), inputsHash: z.string() }),
});
const contextState = z.object({
  state: z.looseObject({ version: z.literal(1), trims: z.looseObject({}), arrivals: z.array(z.looseObject({})) }),
  last: z.looseObject({ window: z.number(), fixed: z.looseObject({}), usage: status.usage }).optional(),
  standing: z.array(z.string()),
  agent: z.string().optional(),
  sentHashes: z.record(z.string(), z.string()),
});
const recordSchema = z.object({
  type: z.literal('context'),
  sessionId: address,
  settings: settingChangesSchema,
  pins: status.pins,
  compactions: z.array(status.compactions.element.extend({ opaque: compactionState })),
  opaque: contextState,
});

const defaultsRecord: RecordType<{ type: 'defaults'; settings: SettingChanges }> = {
  schema: z.object({ type: z.literal('defaults'), settings: settingChangesSchema }),
  ofSpace(db, spaceKey) {
    const settings = readSpaceDefaults<SettingChanges>(db, spaceKey);
    return settings ? [{ type: 'defaults', settings }] : [];
  },
  import({ settings }, { db, spaceKey }): void {
    writeSpaceDefaults(db, spaceKey(), readSpaceDefaults(db, spaceKey()) ?? settings);
  },
};

function compactionsOf(db: Database, sessionKey: number): StoredCompaction[] {
  return compactionKeys(db, sessionKey).map((key) => readCompaction<StoredCompaction>(db, key));
}

const contextRecord: RecordType<z.input<typeof recordSchema>> = {
  schema: recordSchema,
  ofSession(db, { key, id: sessionId }) {
    const record = readContextRecord<ContextRecord>(db, key);
    if (!record) return [];
    const { settings, pins, asked: _pending, ...opaque } = record;
    const compactions = compactionsOf(db, key).map(({ shown, ...rest }) => ({ ...shown, opaque: rest }));
    return [
      { type: 'context', sessionId, settings, pins, compactions, opaque } as unknown as z.input<typeof recordSchema>,
    ];
  },
  import(record, { db, sessionKey }): void {
    const key = sessionKey(record.sessionId);
    if (readContextRecord(db, key)) return;
    writeContextRecord(db, key, { ...record.opaque, settings: record.settings, pins: record.pins });
    for (const { opaque, ...shown } of record.compactions) addCompaction(db, key, { ...opaque, shown });
  },
};

/** Takes the pins that quote a deleted message, and the summaries that carry them. */
function* takePins(plan: Plan): Steps {
  const carried: Carried[] = [];
  for (const part of sessionsLosingMessages(plan)) {
    const { key } = part.session;
    const pins = readContextRecord<ContextRecord>(plan.db, key)?.pins ?? [];
    const texts = pins.flatMap((pin) => ('text' in pin ? pin.text : []));
    const quotes = yield* quotesOf(plan, part, texts);
    part.pinTexts = texts.filter((text) => quotes.has(text));
    for (const text of part.pinTexts) carried.push({ text, mayBeIn: ({ sessionKey }) => sessionKey === key });
  }
  takeSummariesCarrying(plan, carried);
}

function removeFromContext(db: Database, part: SessionPlan): void {
  const record = readContextRecord<ContextRecord>(db, part.session.key);
  if (!record) return;
  const messageIds = new Set(messagesOf(part).map(({ id }) => id));
  const summaryIds = new Set(summaryIdsOf(part));
  for (const id of messageIds) delete record.sentHashes[id];
  // The last usage names the files that were put into messages.
  if (record.last && messageIds.size > 0) record.last.usage.injectedFiles = [];
  writeContextRecord(db, part.session.key, {
    ...record,
    asked: undefined,
    pins: record.pins.filter((pin) =>
      'text' in pin ? !part.pinTexts.includes(pin.text) : !messageIds.has(pin.messageId),
    ),
    standing: record.standing.filter((id) => !summaryIds.has(id)),
  });
}

const forgetContexts: ForgetRules = {
  plan: takePins,
  afterDelete({ db, sessions }): void {
    for (const part of sessions.values()) removeFromContext(db, part);
  },
};

/** A compaction is deleted with its summary. */
const forgetCompactions: ForgetRules = {
  summaryTexts: (db, sessionKey) =>
    compactionsOf(db, sessionKey).map(({ shown, recipe }) => ({
      summaryId: shown.id,
      texts: [recipe.instructions ?? '', ...(shown.dropped ?? []).map(({ text }) => text)],
    })),
  afterDelete({ db, sessions }): void {
    for (const [sessionKey, part] of sessions) {
      const isOfDeleted = inJson(sql`${compactions.record} ->> '$.shown.id'`, summaryIdsOf(part));
      db.delete(compactions)
        .where(and(eq(compactions.sessionKey, sessionKey), isOfDeleted))
        .run();
    }
  },
};

/** A reminder goes with any entry that it quotes. */
const forgetReminders: ForgetRules = {
  afterDelete({ db }): void {
    const isGone = sql`not exists (select 1 from ${entries} where ${entries.key} = source.value)`;
    db.delete(addedReminders)
      .where(sql`exists (select 1 from json_each(${addedReminders.sources}) source where ${isGone})`)
      .run();
  },
};

/** A compaction is bound to its messages as they were sent, which the archive no longer shows. */
const keepSentHashes: MaskRules = {
  afterMask(db, masked): void {
    const current = masked.map(({ before }) => before).filter(isLive);
    for (const [sessionKey, changed] of groupBy(current, (entry) => entry.sessionKey)) {
      const record = readContextRecord<ContextRecord>(db, sessionKey);
      if (!record) continue;
      const sent = changed.flatMap(({ id, role, name, content }) =>
        role ? [[id, identityHash({ role, name: name ?? undefined, content: JSON.parse(content) })]] : [],
      );
      writeContextRecord(db, sessionKey, {
        ...record,
        sentHashes: { ...Object.fromEntries(sent), ...record.sentHashes },
      });
    }
  },
};

export const contextTables: TableDeclaration[] = [
  {
    table: contexts,
    forget: forgetContexts,
    mask: keepSentHashes,
    export: [defaultsRecord, contextRecord],
    replicate: false,
  },
  { table: compactions, forget: forgetCompactions, export: 'with-parent', replicate: false },
  { table: addedReminders, forget: forgetReminders, export: 'never', replicate: false },
  { table: replyHandles, forget: 'cascade', mask: 'never', export: 'never', replicate: false },
];
