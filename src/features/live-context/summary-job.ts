import type { Database } from '../../archive/database.ts';
import { kindOfError } from '../../context/summary/summarise-piece.ts';
import { type StretchRequest, summariseStretch } from '../../context/summary/summarise-stretch.ts';
import type { Checker, ClaimCheck, Original, Summariser, SummaryRequest } from '../../context/summary/types.ts';
import { writeSummary } from '../../context/summary/write-summary.ts';
import type { TokenCounter } from '../../context/tokens/counter.ts';
import { spokenText } from '../../statements/statement.ts';
import type { Store } from '../../store/store.ts';
import { untilAborted } from '../../support/until-aborted.ts';

type Requests = { compaction: SummaryRequest; stretch: StretchRequest };
type Results = {
  compaction: Awaited<ReturnType<typeof writeSummary>>;
  stretch: Awaited<ReturnType<typeof summariseStretch>>;
};
type Kind = keyof Requests;

const writers: { [Each in Kind]: (request: Requests[Each]) => Promise<Results[Each]> } = {
  compaction: writeSummary,
  stretch: summariseStretch,
};

/** A request as plain data. */
interface Order {
  kind: Kind;
  request: object;
  encoding: TokenCounter['encoding'];
  summariserWindow?: number;
  checkSeconds?: number;
}

type Generated = Awaited<ReturnType<Summariser['generate']>> | { error: ReturnType<typeof kindOfError> };

/** Up to this much, a summary is written in a few hundredths of a second. */
const IN_PLACE = { messages: 100, spokenCharacters: 15_000 };

function isLong(messages: Original[]): boolean {
  if (messages.length > IN_PLACE.messages) return true;
  return messages.reduce((sum, message) => sum + spokenText(message).length, 0) > IN_PLACE.spokenCharacters;
}

/** The worker's side. The language model and the audit stay in the service. */
export async function summariseWith(
  _db: Database,
  { kind, request, encoding, summariserWindow, checkSeconds }: Order,
  generate: (prompt: Parameters<Summariser['generate']>[0]) => Promise<Generated>,
  check: (originals: Original[], text: string, deadline: number) => Promise<ClaimCheck>,
  warmUp: () => Promise<void>,
): Promise<Results[Kind]> {
  const { encodings } = await import('../../text/tokens.ts');
  const summariser: Summariser = {
    contextWindow: Number(summariserWindow),
    async generate({ signal, ...prompt }) {
      const generated = await (signal ? untilAborted(generate(prompt), signal) : generate(prompt));
      if ('error' in generated) throw generated.error;
      return generated;
    },
  };
  const checker: Checker = {
    seconds: Number(checkSeconds),
    warmUp: () => void warmUp().catch(() => {}),
    check: (originals, text, { deadline }) => check(originals, text, deadline),
  };
  return writers[kind]({
    ...(request as SummaryRequest),
    count: await encodings[encoding](),
    summariser: summariserWindow ? summariser : undefined,
    checker: checkSeconds ? checker : undefined,
  });
}

/** Writes a summary, in a worker if its originals are long. */
export async function summarise<Each extends Kind>(
  { jobs }: Store,
  kind: Each,
  given: Requests[Each],
  encoding: TokenCounter['encoding'],
): Promise<Results[Each]> {
  if (!isLong([...given.covered, ...('later' in given ? given.later : [])])) return writers[kind](given);
  const { count: _count, summariser, checker, signal: asked, ...request } = given;
  asked?.throwIfAborted();
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(asked ? [asked] : [])]);
  const written = jobs.run(
    summariseWith,
    { isLarge: true },
    { kind, request, encoding, summariserWindow: summariser?.contextWindow, checkSeconds: checker?.seconds },
    (prompt) =>
      (summariser as Summariser).generate({ ...prompt, signal }).catch((error) => ({ error: kindOfError(error) })),
    (originals, text, deadline) => (checker as Checker).check(originals, text, { deadline, signal }),
    async () => checker?.warmUp?.(),
  );
  try {
    return (await untilAborted(written, signal)) as Results[Each];
  } finally {
    // A call that the worker has stopped waiting for ends here.
    ended.abort();
  }
}
