import { type EncodedMessage, messageEncoder } from '../../archive/encode-message.ts';
import type { ExportStep } from '../../lifecycle/export/read-export.ts';
import { maskMessage } from '../../masking/mask-secrets.ts';
import { fitsInUrl } from '../../support/fits-in-url.ts';
import { hashText } from '../../support/hash.ts';
import { noteSections } from '../../transcripts/note-sections.ts';
import type { Message, Note, Session, Source, TranscriptEvent } from '../../transcripts/types.ts';
import { ANSWER_SUFFIX, recaster } from '../../transcripts/voice/recast.ts';

/** The messages by which the archive recognises a session that has no id. */
export interface Opening {
  hashes: string[];
  openingLength: number;
  /** The same, as older archives hold them, if that differs. */
  former?: Opening;
}

/** A transcript's events, made ready to store. */
export type ImportStep =
  | {
      type: 'session';
      session: Session;
      origin: string;
      opening?: Opening;
      firstMessages?: EncodedMessage[];
      modifiedAt?: number;
    }
  | { type: 'message'; message: EncodedMessage }
  | ExportStep
  | Extract<TranscriptEvent, { type: 'details' | 'summary' | 'warning' }>;

/** How much of a session without an id is held back to recognise it by. */
const OPENING_BYTES = 32 * 2 ** 20;

/** So many of any session's first messages are held back, to recognise it where an earlier version misread it. */
export const COMPARED_MESSAGES = 40;

export function noteId(origin: string): string {
  return `note-${hashText(origin).slice(0, 12)}`;
}

function* noteEvents({ text, hashedText, title, createdAt }: Note, origin: string): Generator<TranscriptEvent> {
  const id = noteId(origin || (hashedText ?? text));
  yield { type: 'session', session: { id, source: 'notes', title, createdAt, rewritten: true } };
  for (const content of noteSections(hashedText ?? text)) {
    const message: Message = { role: 'user', content, createdAt };
    yield { type: 'message', message: hashedText === undefined ? message : maskMessage(message) };
  }
}

/** An id that cannot be part of a URL is replaced by its hash. Otherwise it could be neither read nor deleted. */
function addressable(id: string | undefined): string | undefined {
  return id === undefined || fitsInUrl(id) ? id : `id-${hashText(id).slice(0, 16)}`;
}

function messagesIn(steps: ImportStep[]): EncodedMessage[] {
  return steps.flatMap((step) =>
    step.type === 'message' && !step.message.superseded && !step.message.id.endsWith(ANSWER_SUFFIX)
      ? [step.message]
      : [],
  );
}

function openingOf(messages: EncodedMessage[]): Opening {
  const question = messages.findIndex((message) => message.role === 'user' || message.isRecast);
  const reply = messages.findIndex((message, index) => index > question && message.role === 'assistant');
  const opening = { hashes: messages.map((message) => message.hash), openingLength: Math.max(reply + 1, 2) };
  if (messages.every(({ formerHash }) => formerHash === undefined)) return opening;
  const former = messages.flatMap(({ formerHash, ...message }) =>
    formerHash === null ? [] : { ...message, hash: formerHash ?? message.hash },
  );
  return { ...opening, former: openingOf(former) };
}

/** Encodes one session's messages under their true speakers. An answer in a tool's result follows it as the user's. */
function speakerEncoder(source: Source): (message: Message) => EncodedMessage[] {
  const encode = messageEncoder();
  const recast = recaster(source);
  return (message) => {
    const { said, answer } = recast(message);
    const { createdAt, superseded, ordinal } = message;
    const asRead = encode(message);
    const speaker = said && {
      role: said.role,
      name: said.name ?? null,
      content: JSON.stringify(said.content),
      isRecast: true,
    };
    const answers = answer
      ? [encode({ ...answer, id: asRead.id + ANSWER_SUFFIX, createdAt, superseded, ordinal })]
      : [];
    return [{ ...asRead, ...speaker }, ...answers];
  };
}

export async function* toImportSteps(
  events: AsyncIterable<TranscriptEvent>,
  origin: string,
  modifiedAt?: number,
): AsyncGenerator<ImportStep> {
  let encode = speakerEncoder('api');
  let held: { session: Session; steps: ImportStep[]; bytes: number } | undefined;
  function* release(): Generator<ImportStep> {
    if (!held) return;
    const { session, steps } = held;
    held = undefined;
    const messages = messagesIn(steps);
    yield {
      type: 'session',
      session,
      origin,
      modifiedAt,
      opening: openingOf(messages),
      firstMessages: messages.slice(0, COMPARED_MESSAGES),
    };
    yield* steps;
  }
  function* convert(event: TranscriptEvent): Generator<ImportStep> {
    if (event.type === 'note') {
      for (const part of noteEvents(event.note, origin)) yield* convert(part);
    } else if (event.type === 'session') {
      yield* release();
      encode = speakerEncoder(event.session.source);
      const { id, parentId } = event.session;
      const session = { ...event.session, id: addressable(id), parentId: addressable(parentId) };
      held = { session, steps: [], bytes: 0 };
    } else {
      if (event.type === 'summary') event.summary.id = addressable(event.summary.id);
      const steps: ImportStep[] =
        event.type === 'message' ? encode(event.message).map((message) => ({ type: 'message', message })) : [event];
      if (!held) return yield* steps;
      held.steps.push(...steps);
      for (const step of steps) held.bytes += sizeOf(step);
      if (held.bytes > OPENING_BYTES || (held.session.id && held.steps.length >= COMPARED_MESSAGES)) yield* release();
    }
  }
  try {
    for await (const event of events) yield* convert(event);
  } finally {
    // Also when the reader fails: what it read before is stored first.
    yield* release();
  }
}

/** Roughly what a step costs to hold and to store, in bytes of content. */
export function sizeOf(step: ImportStep): number {
  if (step.type === 'exported') return 1200 + step.bytes;
  return 1200 + (step.type === 'message' ? step.message.content.length : 0);
}
