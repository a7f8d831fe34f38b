import { InvalidHistoryError } from '../errors.ts';
import type { MessageShape } from './format.ts';

export interface PairingRules {
  /** Where the provider wants a result, as advice. */
  advice: string;
  /** Assistant messages in a row are one turn, whose calls are answered after the last of them. */
  mergesAssistants: boolean;
  /** Ids that the provider accepts without their other half. */
  mayStandAlone?: (id: string, side: 'call' | 'result') => boolean;
}

/** The calls of one assistant turn. Some servers give every call the same id, so each id has a list. */
class Turn {
  /** For each id, the messages whose call still awaits its result. */
  readonly #open = new Map<string, number[]>();
  readonly #optional = new Map<string, string | undefined>();

  add({ calls, optionalCalls = [] }: MessageShape, index: number): void {
    for (const id of calls) {
      const indexes = this.#open.get(id);
      if (indexes) indexes.push(index);
      else this.#open.set(id, [index]);
    }
    for (const { id, settles } of optionalCalls) this.#optional.set(id, settles);
  }

  /** Says what is wrong, if the turn has no such call to answer. */
  answer(id: string): string | undefined {
    if (this.#optional.has(id)) {
      this.#open.get(this.#optional.get(id) ?? id)?.pop();
      return undefined;
    }
    const indexes = this.#open.get(id);
    if (!indexes) return `the result for "${id}" answers no call of the assistant message before it`;
    return indexes.pop() === undefined ? `the call "${id}" already has a result` : undefined;
  }

  *unanswered(): Iterable<{ id: string; index: number }> {
    for (const [id, [index]] of this.#open) if (index !== undefined) yield { id, index };
  }
}

export function checkPairs(shapes: MessageShape[], { advice, mergesAssistants, mayStandAlone }: PairingRules): void {
  let turn: Turn | undefined;
  for (const [index, shape] of shapes.entries()) {
    if (shape.role === 'tool') {
      turn ??= new Turn();
      for (const id of shape.results) {
        const fault = turn.answer(id);
        if (fault && !mayStandAlone?.(id, 'result')) throw new InvalidHistoryError(index, `${fault}. ${advice}`);
      }
      continue;
    }
    const continuesTurn = mergesAssistants && shape.role === 'assistant' && shapes[index - 1]?.role === 'assistant';
    if (turn && !continuesTurn) {
      for (const call of turn.unanswered()) {
        if (mayStandAlone?.(call.id, 'call')) continue;
        throw new InvalidHistoryError(call.index, `"${call.id}" has no result before messages.${index}. ${advice}`);
      }
      turn = undefined;
    }
    if (shape.calls.length > 0 || shape.optionalCalls) {
      turn ??= new Turn();
      turn.add(shape, index);
    }
  }
}
