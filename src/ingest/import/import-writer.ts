import { type Database, transaction } from '../../archive/database.ts';
import type { EncodedMessage } from '../../archive/encode-message.ts';
import { entryVersions } from '../../archive/entries.ts';
import { linkLoggedRemote, linkPushedRemote } from '../../archive/logged-remotes.ts';
import { hasSentCopies, UNNAMED_AGENTS } from '../../archive/message-marks.ts';
import { type DefaultTime, SessionWriter } from '../../archive/session-writer.ts';
import {
  createSession,
  findSession,
  relabelSession,
  settleSessionTimes,
  updateSession,
} from '../../archive/sessions.ts';
import { spaceForReading, spaceName } from '../../archive/spaces.ts';
import { retireSummary, saveSummary } from '../../archive/summaries.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { type Forgotten, forgottenIn, isTombstoned } from '../../archive/tombstones.ts';
import { ExportImporter } from '../../lifecycle/export/export-importer.ts';
import type { ExportPolicy } from '../../lifecycle/export/records.ts';
import type { ExclusionTest } from '../../store/exclusions.ts';
import { limits } from '../../support/limits.ts';
import { Problem } from '../../support/problem.ts';
import type { Session, SessionDetails, Summary } from '../../transcripts/types.ts';
import { ANSWER_SUFFIX } from '../../transcripts/voice/recast.ts';
import { adoptSentCopies, claimProvisional, loggedMarks } from './adopt-sent-copies.ts';
import { identifySession } from './identify-session.ts';
import type { ImportStep } from './import-steps.ts';
import { LogRewinds } from './log-rewinds.ts';
import { isGeneralSource, MisreadSessions } from './misread-sessions.ts';
import { noteSessionId } from './same-note.ts';
import type { ImportResult } from './schemas.ts';

/** Takes part in an import, inside its transactions. */
export interface ImportObserver {
  /** Called for each session that is skipped because it was deleted. Without an observer, the import warns. */
  onDeleted(): void;
  /** False leaves the session out. */
  admits(session: Session & { id: string }, stored: SessionRow | undefined): boolean;
  /** `write` gives the keys of the entries that it took over from the proxy. */
  aroundMessages(session: SessionRow, messages: EncodedMessage[], write: () => number[]): void;
  aroundSummary(session: SessionRow, summary: Summary, write: () => void): void;
}

export interface ImportOptions {
  tables: ExportPolicy[];
  /** With the space's name, an import that stores nothing need not create the space. */
  space?: string;
  /** For sessions that name none. */
  project?: string;
  replaceNote?: boolean;
  isExcluded: ExclusionTest;
  observer?: ImportObserver;
}

interface OpenSession {
  start: Extract<ImportStep, { type: 'session' }>;
  details: SessionDetails;
  id?: string;
  forgotten?: Forgotten;
  /** A deleted message was skipped. Later summaries are skipped too, because they may repeat it. */
  hasGap?: boolean;
  /** Made by the first message or summary, so that an empty session is not stored. */
  writer?: SessionWriter;
  rewinds?: LogRewinds;
  /** What a general reader made of the same file. This reading replaces it. */
  misread?: SessionRow;
  isLeftOut?: boolean;
  /** A message that seems to be gone may only have been unreadable. */
  isDamaged?: boolean;
  /** The proxy has stored some of its messages. */
  isProxied?: boolean;
}

/** A log's tail does not repeat where the session works. */
function workplaceOf({ details }: OpenSession, stored: SessionRow): SessionRow {
  return { ...stored, project: details.project ?? stored.project, gitBranch: details.gitBranch ?? stored.gitBranch };
}

function defaultTimeOf({ details, start, misread }: OpenSession, isSameFile: boolean): DefaultTime {
  if (details.createdAt) return { time: Date.parse(details.createdAt), mendsStored: misread !== undefined };
  const guess = details.guessedAt ? Date.parse(details.guessedAt) : start.modifiedAt;
  return { time: Math.min(guess ?? Infinity, Date.now()), isGuess: true, mendsStored: isSameFile };
}

/** Stores one import's steps, and counts what was new. */
export class ImportWriter {
  readonly #db: Database;
  readonly #spaceKey: () => number;
  readonly #options: ImportOptions;
  readonly #result: ImportResult = { sessions: 0, messages: 0, summaries: 0, warnings: [] };
  readonly #exported: ExportImporter;
  #unlistedWarnings = 0;
  #open?: OpenSession;
  #misread?: MisreadSessions;

  constructor(db: Database, spaceKey: () => number, options: ImportOptions) {
    this.#db = db;
    this.#spaceKey = spaceKey;
    this.#options = options;
    const warn = (message: string): void => this.#warn(message);
    const space = (): string => this.#space();
    const liveKey = (): number => {
      this.#existing(spaceName(db, spaceKey()));
      return spaceKey();
    };
    this.#exported = new ExportImporter({ ...options, db, space, spaceKey: liveKey, result: this.#result, warn });
  }

  write(steps: ImportStep[]): void {
    const writing = this.#open?.writer?.session ?? this.#exported.writing;
    if (writing && findSession(this.#db, writing.spaceKey, writing.id)?.key !== writing.key) {
      throw new Problem(409, `Session "${writing.id}" was deleted while it was being imported.`);
    }
    // A delete may have come between two batches.
    this.#exported.startBatch();
    if (this.#open?.id) this.#open.forgotten = forgottenIn(this.#db, this.#space(), this.#open.id);
    transaction(this.#db, () => {
      let messages: EncodedMessage[] = [];
      for (const step of steps) {
        if (step.type === 'message') messages.push(step.message);
        else {
          this.#writeMessages(messages);
          messages = [];
          this.#apply(step);
        }
      }
      this.#writeMessages(messages);
    });
  }

  finish(): ImportResult {
    transaction(this.#db, () => this.#closeSession());
    if (this.#unlistedWarnings > 0) this.#result.warnings.push(`…and ${this.#unlistedWarnings} more warnings`);
    return this.#result;
  }

  #apply(step: Exclude<ImportStep, { type: 'message' }>): void {
    const open = this.#open;
    if (step.type === 'session') {
      this.#closeSession();
      this.#open = {
        start: step,
        details: { ...step.session, project: step.session.project ?? this.#options.project },
      };
    } else if (step.type === 'exported') {
      this.#closeSession();
      this.#exported.write(step);
    } else if (step.type === 'warning') {
      if (open) open.isDamaged = true;
      this.#warn(step.message);
    } else if (open && step.type === 'details') {
      Object.assign(open.details, Object.fromEntries(Object.entries(step.details).filter(([, value]) => value)));
    } else if (open && step.type === 'summary') {
      this.#identify(open);
      const writer =
        !open.hasGap &&
        !open.forgotten?.hasSummary(step.summary.hashedText ?? step.summary.text) &&
        this.#writerOf(open);
      if (!writer) return;
      const { ordinal, createdAt = '' } = step.summary;
      if (open.rewinds?.takesBack(ordinal, Date.parse(createdAt))) return;
      const write = (): void => {
        this.#writeSummary(writer, step.summary);
        open.rewinds?.note('summary', step.summary);
      };
      if (this.#options.observer) this.#options.observer.aroundSummary(writer.session, step.summary, write);
      else write();
    }
  }

  #writeMessages(given: EncodedMessage[]): void {
    const open = this.#open;
    if (!open || given.length === 0) return;
    const { source } = open.start.session;
    const { id, stored } = this.#identify(open);
    if (!stored && !open.isLeftOut && UNNAMED_AGENTS.includes(source)) {
      claimProvisional(this.#db, this.#space(), { ...open.start.session, ...open.details, id }, given);
      open.forgotten = forgottenIn(this.#db, this.#space(), id);
    }
    const sessionKey = this.#identify(open).stored?.key;
    const { hasSentMark } = open.forgotten ?? {};
    const wasDeletedAsSent = (message: EncodedMessage): boolean =>
      hasSentMark !== undefined &&
      loggedMarks(message, source).some(hasSentMark) &&
      entryVersions(this.#db, sessionKey ?? 0, message.id, 'message').length === 0;
    const isDeleted = (id: string): boolean => isTombstoned(this.#db, open.forgotten, sessionKey, id);
    // An answer is a copy from the message before it, and must not bring that one's words back.
    const messages = given
      .filter((message) => !wasDeletedAsSent(message))
      .filter(
        ({ id }) => !isDeleted(id) && !(id.endsWith(ANSWER_SUFFIX) && isDeleted(id.slice(0, -ANSWER_SUFFIX.length))),
      );
    open.hasGap ||= messages.length < given.length;
    const writer = messages.length > 0 && this.#writerOf(open);
    if (!writer) return;
    for (const message of messages)
      message.superseded ||= open.rewinds?.takesBack(message.ordinal, message.createdAt) ?? false;
    const write = (): number[] => {
      const archive = { db: this.#db, tables: this.#options.tables };
      const adopted = open.isProxied ? adoptSentCopies(archive, writer.session, messages) : [];
      writer.write(messages);
      for (const message of messages) open.rewinds?.note('message', message);
      linkPushedRemote(
        this.#db,
        workplaceOf(open, writer.session),
        messages.map(({ content }) => content),
      );
      // A summary whose branch was abandoned comes as a superseded system message with the summary's id.
      for (const { id, role, superseded } of messages) {
        if (superseded && role === 'system') retireSummary(this.#db, writer.session, id);
      }
      return adopted;
    };
    if (this.#options.observer) this.#options.observer.aroundMessages(writer.session, messages, write);
    else write();
  }

  #writeSummary({ session, lastLiveKey }: SessionWriter, summary: Summary): void {
    const save = (saved: Summary): void => {
      const options = { previousKey: saved.coversNothing ? undefined : lastLiveKey, mayBeOlderCopy: true };
      if (saveSummary(this.#db, session, saved, options).isNew) this.#result.summaries++;
    };
    try {
      save(summary);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.#warn(`${error.message} It is stored as covering all that comes before it.`);
      save({ ...summary, firstMessageId: undefined, lastMessageId: undefined });
    }
  }

  #space(): string {
    return this.#options.space ?? this.#existing(spaceName(this.#db, this.#spaceKey()));
  }

  #existing(space: string | undefined): string {
    if (space === undefined) throw new Problem(409, 'The space was deleted during the import.');
    return space;
  }

  #identify(open: OpenSession): { id: string; stored?: SessionRow } {
    const { session, origin, opening = { hashes: [], openingLength: 1 } } = open.start;
    const space = this.#space();
    if (!open.id) {
      open.id = session.id ?? identifySession(this.#db, space, { source: session.source, origin, ...opening });
      if (session.source === 'notes' && this.#options.replaceNote === false) {
        open.id = noteSessionId(this.#db, spaceForReading(this.#db, space), open.id, open.start.firstMessages ?? []);
      }
      open.forgotten = forgottenIn(this.#db, space, open.id);
      if (!isGeneralSource(session.source)) this.#findMisread(open, open.id);
    }
    const stored = findSession(this.#db, spaceForReading(this.#db, space), open.id);
    open.isLeftOut ||= !stored && open.forgotten?.isWhole;
    return { id: open.id, stored };
  }

  /** Finds the session that a general reader made of this file, before the format had a reader of its own. */
  #findMisread(open: OpenSession, id: string): void {
    const { origin, firstMessages = [] } = open.start;
    const [db, space] = [this.#db, this.#space()];
    if (this.#misread?.origin !== origin) this.#misread = new MisreadSessions(db, space, origin);
    const stored = findSession(db, spaceForReading(db, space), id);
    if (stored && !isGeneralSource(stored.source)) return;
    const misread = stored ?? this.#misread.take(firstMessages);
    // Deletions know messages as they were read then, so a new reading would bring them back.
    if ((misread && forgottenIn(db, space, misread.id)) || this.#misread.hadDeletion(firstMessages)) {
      Object.assign(open, { isLeftOut: true, hasGap: true });
    } else open.misread = misread;
  }

  #writerOf(open: OpenSession): SessionWriter | undefined {
    if (open.writer || open.isLeftOut) return open.writer;
    const { session, origin } = open.start;
    const { id, stored = open.misread } = this.#identify(open);
    const described = { ...session, id, project: open.details.project ?? stored?.project ?? undefined };
    const isExcluded = this.#options.isExcluded(described, origin);
    if (isExcluded) this.#warn(`${origin || id}: its project is excluded, so it was not stored`);
    open.isLeftOut = isExcluded || this.#options.observer?.admits(described, stored) === false;
    if (open.isLeftOut) return undefined;
    const spaceKey = this.#spaceKey();
    this.#existing(spaceName(this.#db, spaceKey));
    if (!stored) this.#result.sessions++;
    const isSameFile = stored?.origin === origin;
    const time = defaultTimeOf(open, isSameFile);
    const labels = { id, source: session.source };
    if (open.misread) relabelSession(this.#db, open.misread.key, labels);
    const row = open.misread
      ? { ...open.misread, ...labels }
      : (stored ?? createSession(this.#db, spaceKey, { ...labels, createdAt: new Date(time.time).toISOString() }));
    open.isProxied = stored && hasSentCopies(this.#db, stored);
    if (!stored || open.isProxied) this.#describe(open, row);
    // Only the file that a session came from can say that a message is gone. Any other may be an older copy.
    const mode = (open.misread || (session.rewritten && isSameFile)) && !open.isProxied ? 'replace' : 'merge';
    open.writer = new SessionWriter(this.#db, row, mode, time);
    open.writer.isOwnFile = isSameFile && origin !== '';
    open.rewinds = new LogRewinds(this.#db, open.writer, session.rewind);
    return open.writer;
  }

  #closeSession(): void {
    const open = this.#open;
    this.#open = undefined;
    if (open?.hasGap) this.#reportDeleted(open);
    if (!open?.writer) return;
    const { writer, start } = open;
    // A misread session is mended only once, so damage must not leave both readings in it.
    if (!open.isDamaged || open.misread) writer.finish();
    if (open.misread) settleSessionTimes(this.#db, writer.session.key);
    this.#result.messages += writer.added;
    const superseded = Math.min(writer.added, writer.added - writer.growth);
    if (superseded > 0) this.#result.superseded = (this.#result.superseded ?? 0) + superseded;
    if (open.details.gitRemote) linkLoggedRemote(this.#db, workplaceOf(open, writer.session), open.details.gitRemote);
    const isOtherCopy = writer.added === 0 && (writer.session.origin ?? '') !== start.origin;
    if (!isOtherCopy) this.#describe(open, writer.session);
  }

  #describe({ details, start, forgotten }: OpenSession, { key }: SessionRow): void {
    const title = forgotten?.hidesTitle || forgotten?.isWhole ? undefined : details.title;
    updateSession(this.#db, key, { ...details, title, origin: start.origin || undefined });
  }

  #reportDeleted({ id, isLeftOut }: OpenSession): void {
    const { observer } = this.#options;
    if (observer && isLeftOut) observer.onDeleted();
    if (!observer) this.#warn(`${id}: what was deleted stays out, unless that is lifted with "threadkeep deletions"`);
  }

  #warn(message: string): void {
    if (this.#result.warnings.length < limits.warnings) this.#result.warnings.push(message);
    else this.#unlistedWarnings++;
  }
}
