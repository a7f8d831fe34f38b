import type { SourceMessage } from '../../audit/types.ts';
import { Problem } from '../../support/problem.ts';
import { takeTurns } from '../../support/take-turns.ts';
import { mapInSlices } from '../../support/time-slices.ts';
import { messageText } from '../../transcripts/message-text.ts';

/** Past these an audit is refused. `docs/audit.md` lists them. */
export const auditLimits = { summaryLength: 200_000, sourceLength: 32_000_000, waiting: 100 } as const;

function refuse(what: string, limit: number, advice: string): never {
  throw new Problem(413, `An audit reads ${limit.toLocaleString('en')} characters of ${what}. ${advice}`);
}

/** Collects the messages, and stops reading them as soon as they are too many. */
export async function withinLimits(messages: Iterable<SourceMessage>, summary: string): Promise<SourceMessage[]> {
  if (summary.length > auditLimits.summaryLength) refuse('a summary', auditLimits.summaryLength, 'Audit it in parts.');
  let length = 0;
  return mapInSlices(messages, (message) => {
    const { speech, tool } = messageText(message);
    length += speech.length + tool.length;
    if (length > auditLimits.sourceLength) refuse('messages', auditLimits.sourceLength, 'Audit a shorter stretch.');
    return message;
  });
}

/** Why there is nothing to audit, if so. */
export function whyNotAuditable(summary: string, coversMessages: boolean): string | undefined {
  if (summary.trim() === '') return 'Its text is empty or encrypted.';
  return coversMessages ? undefined : 'It covers none of the messages that are here.';
}

/** Runs one audit at a time, which bounds their memory and leaves a core to recall. */
export class AuditQueue {
  readonly #inTurn = takeTurns();
  #waiting = 0;

  /** An audit that is cancelled while it waits never starts. */
  async run<Result>(signal: AbortSignal | undefined, audit: () => Promise<Result>): Promise<Result> {
    if (this.#waiting >= auditLimits.waiting) {
      throw new Problem(429, `${auditLimits.waiting} audits are waiting already. Send this one when some have ended.`);
    }
    this.#waiting++;
    return this.#inTurn('audits', () => {
      this.#waiting--;
      signal?.throwIfAborted();
      return audit();
    });
  }
}
