import type { Message } from '../../transcripts/types.ts';
import type { CountText } from '../tokens/counter.ts';

/** A message of the history, whatever its format. The history tools read it back by its id. */
export type Original = Message & { id: string };

/** Text to keep word for word, or a message to keep whole. */
export type Pin = { text: string } | { messageId: string };

/** Something that should have been kept word for word, and had no room. */
export interface Dropped {
  kind: 'task' | 'pin' | 'instruction' | 'file';
  text: string;
  messageId?: string;
}

/** Writes summaries with a language model. */
export interface Summariser {
  /** Its own window in tokens. Longer stretches are given to it in pieces. */
  contextWindow: number;
  /** `isComplete` is false when the text was cut off or filtered. */
  generate(request: {
    system: string;
    prompt: string;
    maxOutputTokens: number;
    signal?: AbortSignal;
  }): Promise<{ text: string; isComplete: boolean }>;
}

/** A model's summary of the originals from `start` up to, but not including, `end`. */
export interface Segment {
  start: number;
  end: number;
  text: string;
}

export interface SummaryRequest {
  /** Every message that the summary replaces, from the start of the conversation. */
  covered: Original[];
  /** The messages that stay. One of them may withdraw a covered instruction. */
  later: Original[];
  /** Those of the compaction before, which may be used again. */
  segments: Segment[];
  pins: Pin[];
  /** What the user wants the summary to attend to. */
  instructions?: string;
  /** The most that the whole text may take. */
  tokens: number;
  count: CountText;
  summariser?: Summariser;
  signal?: AbortSignal;
}

export interface WrittenSummary {
  /** All that the model is shown in place of the covered messages. */
  text: string;
  segments: Segment[];
  writtenBy: 'model' | 'extractive';
  /** Why the summariser's text was not used. */
  failure?: string;
  dropped: Dropped[];
}
