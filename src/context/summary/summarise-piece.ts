import { asNumber, asObject, asString } from '../../transcripts/input/json.ts';
import { NARRATIVE_SYSTEM, narrativePrompt } from './narrative-prompt.ts';
import { LEAST_SEGMENT_TOKENS } from './plan-segments.ts';
import type { Piece } from './read-stretch.ts';
import type { Segment, Summariser, SummaryRequest } from './types.ts';

export type Outcome = { segment: Segment; failure?: undefined } | { segment?: undefined; failure: string };

type PieceRequest = Pick<SummaryRequest, 'count' | 'instructions' | 'mayBeLonger' | 'signal'> & {
  summariser: Summariser;
  opening?: string;
  findings?: string;
};

const MOST_TOKENS = 2000;
const OUTPUT_SHARE = 0.12;
/** The summariser's tokenizer is not the chat's. A text that is within its budget must not be cut off. */
const OUTPUT_SLACK = 1.25;

/** An error's own message may quote the conversation or a key, so none of it is passed on. */
export function kindOfError(error: unknown): { name?: string; status?: number } {
  const { name, statusCode, status } = asObject(asObject(error).lastError ?? error);
  return { name: asString(name), status: asNumber(statusCode ?? status) };
}

function describeError(error: unknown): string {
  const { name, status: httpStatus } = kindOfError(error);
  if (name === 'TimeoutError') return 'The summariser did not answer in time.';
  if (httpStatus === undefined) return 'The call to the summariser failed.';
  return httpStatus < 300
    ? "The summariser's reply could not be read."
    : `The summariser answered with HTTP ${httpStatus}.`;
}

/** One call to the summariser. It throws only when the request's signal is aborted. */
export async function summarisePiece(piece: Piece, request: PieceRequest): Promise<Outcome> {
  const { summariser, count, instructions, opening, findings, mayBeLonger, signal } = request;
  const { start, end, transcript } = piece;
  const replaced = count(transcript);
  const allowed = Math.floor(Math.min(piece.tokens, MOST_TOKENS, summariser.contextWindow * OUTPUT_SHARE));
  const wanted = Math.min(allowed, Math.max(replaced / 2, mayBeLonger ? LEAST_SEGMENT_TOKENS : 0));
  try {
    const reply = await summariser.generate({
      system: NARRATIVE_SYSTEM,
      prompt: narrativePrompt({ transcript, opening, instructions, findings, tokens: wanted }),
      maxOutputTokens: Math.ceil(allowed * OUTPUT_SLACK),
      signal,
    });
    signal?.throwIfAborted();
    const text = reply.text.trim();
    const tokens = count(text);
    if (!reply.isComplete) return { failure: "The summariser's text was cut off." };
    if (!/[\p{L}\p{N}]/u.test(text)) return { failure: "The summariser's text was empty." };
    if (tokens >= replaced && !mayBeLonger)
      return { failure: "The summariser's text was longer than what it would replace." };
    if (tokens > piece.tokens) {
      return { failure: `The summariser's text took ${tokens} tokens, and there was room for ${piece.tokens}.` };
    }
    return { segment: { start, end, text } };
  } catch (error) {
    signal?.throwIfAborted();
    return { failure: describeError(error) };
  }
}
