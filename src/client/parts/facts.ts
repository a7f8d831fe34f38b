import type {
  Fact,
  FactChanges,
  FactCorrection,
  FactInput,
  FactList,
  FactListQuery,
} from '../../features/facts/schemas.ts';
import type { Summary, SummaryCorrection } from '../../features/sessions/schemas.ts';
import { type Calls, iterate } from '../calls.ts';
import type { Paged, RequestOptions, WriteOptions } from '../options.ts';

export interface FactMethods {
  /** Repeatable: the same words in the same scope are one fact. With `corrects`, it outdates a message or summary. */
  saveFact(input: FactInput, options?: WriteOptions): Promise<Fact>;
  getFact(factId: string, options?: RequestOptions): Promise<Fact>;
  listFacts(options?: Paged<FactListQuery>): Promise<FactList>;
  iterateFacts(options?: Paged<FactListQuery>): AsyncIterable<Fact>;
  /** Pins or retires it, undoes that, or changes its kind. */
  changeFact(factId: string, changes: FactChanges, options?: WriteOptions): Promise<Fact>;
  /** The old wording stays in its history, and leads recall to the new one. */
  correctFact(factId: string, correction: FactCorrection, options?: WriteOptions): Promise<Fact>;
  deleteFact(factId: string, options?: WriteOptions): Promise<void>;
  /** `text` is the whole summary as it should read. */
  correctSummary(id: string, summaryId: string, input: SummaryCorrection, options?: WriteOptions): Promise<Summary>;
}

export function factMethods({ space, session, read, send }: Calls): FactMethods {
  const facts = [...space, 'facts'];
  return {
    saveFact: (input, options) => send('POST', facts, input, options),
    getFact: (factId, options) => read([...facts, factId], options),
    listFacts: (options) => read(facts, options),
    iterateFacts: (options = {}) => iterate('facts', options, (page) => read<FactList>(facts, page)),
    changeFact: (factId, changes, options) => send('PATCH', [...facts, factId], changes, options),
    correctFact: (factId, correction, options) => send('POST', [...facts, factId, 'corrections'], correction, options),
    deleteFact: (factId, options) => send('DELETE', [...facts, factId], undefined, options),
    correctSummary: (id, summaryId, input, options) =>
      send('POST', session(id, 'summaries', summaryId, 'corrections'), input, options),
  };
}
