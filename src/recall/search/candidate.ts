import type { Database } from '../../archive/database.ts';
import type { Exchange } from '../../archive/exchanges.ts';
import { type EntryFacts, entryContent, type Surroundings, surroundingFacts } from '../../archive/ranking-reads.ts';
import { withoutRecalled } from '../../archive/without-recalled.ts';
import { type Range, splitText } from '../../text/split-text.ts';
import { type EntryText, entryText, PASSAGE_SIZE } from '../passages.ts';
import { rankOf, type Setting, type Signals } from './weights.ts';

/** A passage that the index found, with how well it matched. */
export interface MatchedPassage extends Range {
  keywords: number;
  meaning: number;
  /** The query's terms that it holds, by their place in the query. */
  terms: number[];
}

/** A message, summary or note that may become a hit. */
export class Candidate {
  readonly facts: EntryFacts;
  readonly signals: Signals = {};
  /** The query's terms that it holds, by their place in the query. */
  readonly terms = new Set<number>();
  /** Its best passage's cosine, on the scale where 0 is unrelated and 1 a rewording. */
  similarity?: number;
  /** The share of the query's terms that it holds, rare ones counting for more. */
  coverage = 0;
  /** The message before it, if that one matched too. */
  previous?: Candidate;
  /** By their start. Empty for a message that came in only as the neighbour of a match. */
  readonly matched = new Map<number, MatchedPassage>();
  /** Which weights rank it. */
  setting: Setting = 'chat';
  /** In an agent's work, the exchange that it lies in, and how many messages its session has. */
  exchange?: Exchange;
  sessionLength = 0;
  /** The passage to show. */
  range?: Range;
  /** That passage together with the better of the two next to it, and how far that one's rank is behind. */
  runnerUp?: { range: Range; behind: number };
  readonly #db: Database;
  #text?: EntryText;
  #surroundings?: Surroundings;

  constructor(db: Database, facts: EntryFacts) {
    this.#db = db;
    this.facts = facts;
  }

  /** Read on first use: most candidates fall out before anyone needs it. */
  get text(): EntryText {
    this.#text ??= entryText(
      withoutRecalled(this.#db, { content: entryContent(this.#db, this.facts.key), ...this.facts }),
    );
    return this.#text;
  }

  get surroundings(): Surroundings {
    this.#surroundings ??= surroundingFacts(this.#db, this.facts);
    return this.#surroundings;
  }

  /** Reads now what ranking will probably ask for. */
  readAhead(): void {
    void this.text;
    void this.surroundings;
  }

  get passage(): string {
    const { text, speechLength } = this.text;
    this.range ??= splitText(text, PASSAGE_SIZE, { start: 0, end: Math.min(speechLength, PASSAGE_SIZE * 2) })[0];
    return this.range ? text.slice(this.range.start, this.range.end) : '';
  }

  get rank(): number {
    return rankOf(this.signals, this.setting);
  }

  /** How well it matches without its neighbours, 0 to 1. */
  get match(): number {
    return ((this.signals.keywords ?? 0) + (this.signals.meaning ?? 0)) / 2;
  }

  /** Near 1 for a chat turn that leans on the turns around it, near 0 for a text that stands by itself. */
  get brevity(): number {
    return 1 / (1 + (this.facts.bytes / 400) ** 2);
  }
}
