import type { CountText, encodings } from '../../text/tokens.ts';
import type { JsonObject } from '../../transcripts/input/json.ts';

export interface MessageTokens {
  /** All of the message, with its framing. */
  tokens: number;
  /** The part of that which is tool results. */
  toolResults: number;
}

/** Counts as one model's provider does, for messages of one format. */
export interface TokenCounter {
  /** Two counters with the same name give the same counts. */
  name: string;
  /** What every request costs beside its messages. */
  perRequest: number;
  text: CountText;
  /** What `text` counts in. */
  encoding: keyof typeof encodings;
  message(message: JsonObject): MessageTokens;
  /** A system prompt that is given apart from the messages. */
  system(system: unknown): number;
  tools(tools: unknown): number;
}
