import { headWithin } from '../text-ends.ts';
import { carriedText } from './carried-text.ts';
import { extractiveSummary } from './extractive-summary.ts';
import { segmentTokens, showSegment, usableSegments } from './plan-segments.ts';
import type { Dropped, Segment, SummaryRequest, WrittenSummary } from './types.ts';
import { type Narrative, writeNarrative } from './write-narrative.ts';

const WORDING = {
  full: {
    preamble:
      '[The earlier conversation was compacted. This is a record of it, not a new request: carry on from where it ' +
      'stopped. Where two statements differ, the later one stands.]',
    warning:
      '[The summary is incomplete. Before you rely on a detail, read it back with history_read or history_grep, ' +
      'or ask the user.]',
  },
  brief: {
    preamble: '[Earlier conversation, compacted.]',
    warning: '[For details use history_read, history_grep or ask the user.]',
  },
};
const FULL_WORDING_FROM = 400;
const CARRIED_SHARE = { model: 0.55, extractive: 0.7 };
/** Of the narrative's room, when extracts must follow the segments. */
const SEGMENTS_SHARE = 0.7;

/** All of the text but the narrative, and the room that is left for that. */
interface Frame {
  opening: string;
  carried: string;
  dropped: Dropped[];
  room: number;
}

function frameOf(request: SummaryRequest, writtenBy: WrittenSummary['writtenBy'], hasFailed: boolean): Frame {
  const { covered, later, pins, tokens, count } = request;
  const { preamble, warning } = WORDING[tokens >= FULL_WORDING_FROM ? 'full' : 'brief'];
  const opening = hasFailed ? `${preamble}\n${warning}` : preamble;
  // Two breaks, and tokens that may form differently across each.
  const free = Math.max(0, tokens - count(opening) - 2 * (count('\n\n') + 1));
  const share = Math.floor(free * CARRIED_SHARE[writtenBy]);
  const { text, dropped } = carriedText({ covered, later, pins, tokens: share, count });
  return { opening, carried: text, dropped, room: Math.max(0, free - count(text)) };
}

function assemble({ opening, carried }: Frame, narrative: string[], { tokens, count }: SummaryRequest): string {
  const around = (middle: string): string => [opening, middle, carried].filter(Boolean).join('\n\n');
  // Counts of parts need not add up to the count of the whole. If not, the narrative gives way.
  const fitted = headWithin(narrative.filter(Boolean).join('\n\n'), tokens, (middle) => count(around(middle)));
  return headWithin(around(fitted), tokens, count) || '…';
}

/** The first segments that fit, and then extracts of the messages after them. */
function withExtracts(request: SummaryRequest, { segments, failure }: Narrative): WrittenSummary {
  const { covered, later, count, instructions } = request;
  const frame = frameOf(request, 'extractive', failure !== undefined);
  const shown: Segment[] = [];
  let used = 0;
  for (const segment of segments) {
    const size = segmentTokens(segment.text, count);
    if (used + size > frame.room * SEGMENTS_SHARE) break;
    shown.push(segment);
    used += size;
  }
  const rest = covered.slice(shown.at(-1)?.end ?? 0);
  const tokens = frame.room - used;
  const extracts = extractiveSummary({ covered: rest, later, tokens, count, instructions, alreadySaid: frame.carried });
  const text = assemble(frame, [...showSegments(shown), extracts], request);
  return { text, segments, writtenBy: 'extractive', ...(failure && { failure }), dropped: frame.dropped };
}

function showSegments(segments: Segment[]): string[] {
  return segments.map(({ text }, index) => showSegment(text, index));
}

/** What the model is shown in place of the covered messages. It fails only when the request's signal is aborted. */
export async function writeSummary(request: SummaryRequest): Promise<WrittenSummary> {
  const { summariser, covered, signal } = request;
  signal?.throwIfAborted();
  if (!summariser) return withExtracts(request, { segments: usableSegments(request.segments, covered.length) });

  const frame = frameOf(request, 'model', false);
  const narrative = await writeNarrative({ ...request, summariser, tokens: frame.room });
  if (narrative.failure) return withExtracts(request, narrative);
  const text = assemble(frame, showSegments(narrative.segments), request);
  return { text, segments: narrative.segments, writtenBy: 'model', dropped: frame.dropped };
}
