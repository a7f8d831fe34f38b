import { generateText, type LanguageModel } from 'ai';
import { Problem } from '../../support/problem.ts';
import type { Summariser } from './types.ts';

export interface ModelSummariserOptions {
  model: Exclude<LanguageModel, string>;
  /** The window of that model, in tokens. */
  contextWindow: number;
  /** For one call with its retry. Two minutes by default. */
  timeoutMs?: number;
}

/** A reasoning model's hidden tokens count as output. With the longest summary, this stays under 8,192. */
const REASONING_TOKENS = 5000;
const REASONING_SHARE = 0.15;
/** Compatible servers have their own words for it, and some give none. */
const NATURAL_END = /^(?:|eos|eos_token|end_turn|stop|stop_sequence)$/i;
/** Some local servers leave the thinking in the text. */
const LEADING_THOUGHT = /^\s*<think>.*?(?:<\/think>|$)/s;

/**
 * Writes summaries with any AI SDK model, which may be a cheaper one than the chat's.
 *
 * @example
 * const summariser = modelSummariser({ model: openai('gpt-4o-mini'), contextWindow: 128_000 });
 */
export function modelSummariser({ model, contextWindow, timeoutMs = 120_000 }: ModelSummariserOptions): Summariser {
  // The AI SDK would send a model's name, and the conversation with it, to its default gateway.
  if (typeof model !== 'object' || model === null) {
    throw new Problem(400, "The summariser's model must be a model object from an AI SDK provider, not a name.");
  }
  if (!Number.isInteger(contextWindow) || contextWindow <= 0) {
    throw new Problem(400, "The summariser's contextWindow must be a whole number of tokens.");
  }
  const reasoningTokens = Math.min(REASONING_TOKENS, Math.floor(contextWindow * REASONING_SHARE));
  return {
    contextWindow,
    async generate({ system, prompt, maxOutputTokens, signal }) {
      const deadline = AbortSignal.timeout(timeoutMs);
      try {
        const {
          text,
          finishReason,
          rawFinishReason = '',
        } = await generateText({
          model,
          system,
          prompt,
          maxOutputTokens: maxOutputTokens + reasoningTokens,
          // A user is waiting, and there is a fallback.
          maxRetries: 1,
          abortSignal: signal ? AbortSignal.any([signal, deadline]) : deadline,
        });
        const isComplete = finishReason === 'stop' || (finishReason === 'other' && NATURAL_END.test(rawFinishReason));
        return { text: text.replace(LEADING_THOUGHT, ''), isComplete };
      } catch (error) {
        throw deadline.aborted ? deadline.reason : error;
      }
    },
  };
}
