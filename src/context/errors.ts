import { Problem } from '../support/problem.ts';
import type { ContextUsage } from './types.ts';

/** The history breaks a rule of its provider, so no valid list can be made from it. */
export class InvalidHistoryError extends Problem {
  override readonly name: string = 'InvalidHistoryError';

  constructor(index: number, fault: string) {
    super(422, `messages.${index}: ${fault}`);
  }
}

export class UnknownWindowError extends Problem {
  override readonly name: string = 'UnknownWindowError';

  constructor(model: string | undefined) {
    super(
      422,
      model
        ? `The context window of "${model}" is not known. Give contextWindow, or add the model to the model list.`
        : 'Give a model or a contextWindow.',
    );
  }
}

/** What cannot be left out is larger than the window. The message says what takes the room. */
export class ContextOverflowError extends Problem {
  override readonly name: string = 'ContextOverflowError';
  /** The size of the request that was refused. */
  readonly usage?: ContextUsage;

  constructor(detail: string, usage?: ContextUsage) {
    super(413, detail);
    this.usage = usage;
  }
}
