import { shorten } from '../../support/text.ts';
import { joinText, messageText } from '../../transcripts/message-text.ts';
import { findFiles, type TouchedFile } from '../../transcripts/statements/find-files.ts';
import { findIdentifiers } from '../../transcripts/statements/find-identifiers.ts';
import { findInstructions, LIKELY } from '../../transcripts/statements/find-instructions.ts';
import { findRequests } from '../../transcripts/statements/find-requests.ts';
import type { CountText } from '../tokens/counter.ts';
import { InstructionQueue, PLAUSIBLE, withoutWithdrawn } from './instruction-queue.ts';
import { quoted, type Section, Sections } from './sections.ts';
import type { Dropped, Original, Pin } from './types.ts';

export interface CarriedRequest {
  covered: Original[];
  later: Original[];
  pins: Pin[];
  tokens: number;
  count: CountText;
}

interface Quote {
  section: Section;
  id: string;
  text: string;
  order: number;
}

/** Shares of the room that the pins leave. Each is a floor: what the others don't need may be used too. */
const REQUESTS_SHARE = 0.3;
const FILES_SHARE = 0.2;
const REMARKS_SHARE = 0.2;
const MAX_IDENTIFIERS = 25;
const MAX_MENTIONED_FILES = 15;
const MAX_DROPPED = 50;
const MAX_DROPPED_LENGTH = 1000;

function addPins(sections: Sections, { pins, covered }: CarriedRequest, shown: Map<string, string>): Dropped[] {
  const byId = new Map(covered.map((message) => [message.id, message]));
  const distinct = new Map(pins.map((pin) => [JSON.stringify(pin), pin]));
  const tooLong = [...distinct.values()].flatMap((pin, order) => {
    const message = 'messageId' in pin ? byId.get(pin.messageId) : undefined;
    const text = 'text' in pin ? pin.text : message && joinText(messageText(message));
    if (!text?.trim()) return [];
    if (!sections.add('pins', [{ order, line: quoted(text, message?.role) }])) return { text, order, message };
    if (message) shown.set(message.id, text);
    return [];
  });
  // A pin that cannot be whole leaves room for the rest.
  const limit = (sections.room * REQUESTS_SHARE) / tooLong.length;
  return tooLong.map(({ text, order, message }) => {
    if (message) sections.addText('pins', { text, order, id: message.id, label: message.role }, limit);
    return { kind: 'pin', text, ...(message && { messageId: message.id }) };
  });
}

/** The first real request, and what the user asked last unless that is still in view. */
function requestsToQuote({ covered, later }: CarriedRequest): Quote[] {
  const requests = findRequests(covered);
  const first = requests.find(({ isSubstantial }) => isSubstantial) ?? requests[0];
  const inView = findRequests(later);
  const latest = inView.some(({ isSubstantial }) => isSubstantial)
    ? []
    : [requests.findLast(({ isSubstantial }) => isSubstantial), inView.length === 0 ? requests.at(-1) : undefined];
  return [...new Set([first, ...latest])].flatMap((request) => {
    if (!request) return [];
    const section = request === first ? 'task' : 'request';
    return { section, id: request.message.id, text: request.text, order: request.position };
  });
}

/** Adds files from the front of the list while they fit, and returns the rest. */
function addFiles(sections: Sections, files: TouchedFile[], limit: number): TouchedFile[] {
  const floor = sections.room - limit;
  const stop = files.findIndex(
    ({ path, use, position }) => !sections.add(use, [{ order: -position, line: quoted(path) }], sections.room - floor),
  );
  return stop < 0 ? [] : files.slice(stop);
}

function costUpTo(most: number, sections: Sections, texts: string[]): number {
  let cost = 0;
  for (let index = 0; index < texts.length && cost < most; index += 20) {
    cost += sections.cost(
      'instructions',
      texts.slice(index, index + 20).map((text) => quoted(text)),
    );
  }
  return Math.min(most, cost);
}

/** What code carries over a compaction word for word, whoever writes the summary. Never more than `tokens`. */
export function carriedText(request: CarriedRequest): { text: string; dropped: Dropped[] } {
  const { covered, later, tokens, count } = request;
  const sections = new Sections(tokens, count);
  const shown = new Map<string, string>();
  const dropped = addPins(sections, request, shown);

  const { standing, withdrawn } = findInstructions([...covered, ...later]);
  const instructions = standing.filter(({ position }) => position < covered.length);
  const files = findFiles(covered);
  const used = files.filter(({ use }) => use !== 'mentioned');
  const quotes = requestsToQuote(request).filter(({ id }) => !shown.has(id));

  const room = sections.room;
  const forFiles = costUpTo(
    room * FILES_SHARE,
    sections,
    used.map(({ path }) => path),
  );
  const elsewhere = instructions.filter(
    ({ weight, messageId }) => weight >= PLAUSIBLE && !quotes.some(({ id }) => id === messageId),
  );
  const forInstructions = costUpTo(
    room * (1 - REQUESTS_SHARE) - forFiles,
    sections,
    elsewhere.map(({ text }) => text),
  );
  // The shortest goes first, and leaves what it doesn't need of its part to the others.
  for (const [index, quote] of quotes.sort((a, b) => a.text.length - b.text.length).entries()) {
    const text = withoutWithdrawn(quote, withdrawn);
    const free = sections.room - forFiles - forInstructions;
    const fitsWhole = sections.cost(quote.section, [quoted(text)]) <= free - (quotes.length - index - 1) * free * 0.3;
    // A request that is cut anyway needs room for the instructions in its middle.
    const limit = fitsWhole ? free : Math.min(free, room * 0.5) / (quotes.length - index);
    shown.set(quote.id, sections.addText(quote.section, { ...quote, text }, limit));
    if (shown.get(quote.id) !== text) dropped.push({ kind: 'task', text, messageId: quote.id });
  }

  const queue = new InstructionQueue(sections, instructions, shown);
  queue.addDownTo(LIKELY, sections.room - forFiles / 2);
  let unlisted = addFiles(sections, used, forFiles);
  queue.addDownTo(PLAUSIBLE, sections.room);
  queue.addDownTo(0.3, Math.min(sections.room, room * REMARKS_SHARE));
  unlisted = addFiles(sections, unlisted, sections.room * 0.7);
  const identifiers = findIdentifiers(covered)
    .slice(0, MAX_IDENTIFIERS)
    .map(({ text }) => text);
  const mentioned = files.filter(({ use }) => use === 'mentioned').slice(0, MAX_MENTIONED_FILES);
  for (let size = identifiers.length; size > 0; size = Math.floor(size / 2)) {
    const line = quoted(identifiers.slice(0, size).join(', '));
    if (sections.add('identifiers', [{ order: 0, line }], sections.room / 2)) break;
  }
  queue.addDownTo(0, Math.min(sections.room, room * REMARKS_SHARE));
  unlisted = addFiles(sections, unlisted, sections.room);
  addFiles(sections, mentioned, sections.room);

  const { text, cut } = sections.finish();
  const lostFiles = used.filter((file, index) => index >= used.length - unlisted.length || cut.has(quoted(file.path)));
  const lost: Dropped[] = [
    ...dropped,
    ...queue.leftOut(cut).map(({ text, messageId }): Dropped => ({ kind: 'instruction', text, messageId })),
    ...lostFiles.map(({ path, messageId }): Dropped => ({ kind: 'file', text: path, messageId })),
  ];
  return {
    text,
    dropped: lost.slice(0, MAX_DROPPED).map((item) => ({ ...item, text: shorten(item.text, MAX_DROPPED_LENGTH) })),
  };
}
