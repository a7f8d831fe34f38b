import { type Database, transaction } from '../../archive/database.ts';
import { hasAgentWork } from '../../archive/exchanges.ts';
import type { Rerank } from '../../inference/reranker.ts';
import type { SearchIndex } from '../index/search-index.ts';
import type { Candidate } from './candidate.ts';
import { type Background, backgroundOf } from './confidence.ts';
import { addExchangeSignals, addSessionSignals } from './exchange-signals.ts';
import type { SearchFilter } from './filter.ts';
import { addCandidates, addKeywordSignals, addMeaningSignals, termWeights } from './match-signals.ts';
import {
  addFactSignals,
  addTextSignals,
  discountGreetings,
  mayMatchExactly,
  namedSpeakers,
} from './message-signals.ts';
import { addNeighborSignals, lendersAmong } from './neighbor-signals.ts';
import { choosePassage } from './passage-signals.ts';
import type { Query } from './query.ts';
import { addRerankerSignal } from './rerank.ts';
import { type Match, type Retrieved, retrieve } from './retrieve.ts';

export interface SearchRequest {
  spaceKey: number;
  query: Query;
  filter: SearchFilter;
  limit: number;
  /** Finds passages by the query's meaning, scored from 0 for unrelated to 1 for a rewording. */
  matchMeaning: Match;
  rerank?: Rerank;
  explain?: boolean;
}

export interface Ranking {
  /** Best first. */
  ranked: Candidate[];
  background: Background;
}

/** How many passages each of the two searches fetches. An agent's work has many more that only look alike. */
const PASSAGES = { chat: { byMeaning: 100, byKeyword: 100 }, work: { byMeaning: 200, byKeyword: 130 } };
/** How many candidates beyond the limit have their text read, and how many of the best keyword matches may join them. */
const SHORTLIST = { chat: 35, work: 22, byKeyword: 15 };

/** Ties go to the newer message. */
function byRank(candidates: Iterable<Candidate>): Candidate[] {
  return Array.from(candidates, (candidate) => ({ candidate, rank: candidate.rank }))
    .sort((a, b) => b.rank - a.rank || b.candidate.facts.createdAt - a.candidate.facts.createdAt)
    .map(({ candidate }) => candidate);
}

/** Forks and resumed sessions repeat their history. A message said twice in one session is two messages. */
export function withoutCopies(ranked: Candidate[]): Candidate[] {
  const sessionOf = new Map<string, number>();
  return ranked.filter(({ facts: { hash, sessionKey } }) => {
    if (!sessionOf.has(hash)) sessionOf.set(hash, sessionKey);
    return sessionOf.get(hash) === sessionKey;
  });
}

function shortlistOf(candidates: Candidate[], { query, limit }: SearchRequest): Set<Candidate> {
  const distinct = withoutCopies(byRank(candidates));
  const literal = distinct.toSorted((a, b) => (b.signals.keywords ?? 0) - (a.signals.keywords ?? 0));
  return new Set([
    ...distinct.filter(({ setting }, place) => place < limit + SHORTLIST[setting]),
    // Reading tool output is costly, and only an exact match would lift it from so far down.
    ...literal.slice(0, SHORTLIST.byKeyword).filter((each) => each.setting === 'chat' || mayMatchExactly(each, query)),
  ]);
}

/** Ranks all candidates by what the index and the archive's columns say, and then the best of them by their text too. */
/** The part of ranking that needs no vectors. It runs while the query is embedded and the vectors are searched. */
function keywordCandidates(
  db: Database,
  { query, filter }: SearchRequest,
  byKeyword: Retrieved,
): Map<number, Candidate> {
  const candidates = new Map<number, Candidate>();
  addCandidates(db, candidates, byKeyword, filter);
  addKeywordSignals(candidates, byKeyword, query);
  for (const likely of lendersAmong(candidates)) likely.readAhead();
  return candidates;
}

function rankMatches(
  db: Database,
  request: SearchRequest,
  {
    candidates,
    byKeyword,
    byVector,
  }: { candidates: Map<number, Candidate>; byKeyword: Retrieved; byVector: Retrieved },
): Ranking {
  const { query, filter } = request;
  addCandidates(db, candidates, byVector, filter);
  addMeaningSignals(candidates, byVector);
  const matched = [...candidates.values()];
  const speakers = namedSpeakers(matched, query.terms);
  discountGreetings(matched, speakers.terms, query.terms.length);
  const weightOf = termWeights(matched, query.terms.length, new Set([...speakers.terms, ...query.framing]));
  addNeighborSignals(db, candidates, weightOf, filter);
  addExchangeSignals(db, candidates, weightOf, filter);
  const all = [...candidates.values()];
  addSessionSignals(all, weightOf);
  for (const candidate of all) addFactSignals(candidate, query, speakers.names);

  const shortlist = shortlistOf(all, request);
  for (const candidate of shortlist) {
    choosePassage(candidate, query, weightOf);
    addTextSignals(candidate, query);
  }
  const ranked = byRank(shortlist).filter(({ passage }) => passage !== '');
  return { ranked, background: backgroundOf({ ranked, matched, weightOf, byKeyword, byVector }) };
}

export async function rank(db: Database, index: SearchIndex, request: SearchRequest): Promise<Ranking> {
  const { spaceKey, query, filter, limit } = request;
  const table = index.tableOf(spaceKey, 'keywords');
  const matchKeywords: Match = (filter, limit) => index.reader.matchKeywords(query.terms, { table, filter, limit });
  const depth = PASSAGES[hasAgentWork(db, spaceKey) ? 'work' : 'chat'];
  // Outside a transaction, each of the many small reads would lock and unlock the archive.
  const [byVector, found] = await Promise.all([
    retrieve(request.matchMeaning, query, filter, { hits: limit, passages: depth.byMeaning }),
    retrieve(matchKeywords, query, filter, { hits: limit, passages: depth.byKeyword }).then((byKeyword) => ({
      byKeyword,
      candidates: transaction(db, () => keywordCandidates(db, request, byKeyword)),
    })),
  ]);
  const { ranked, background } = transaction(db, () => rankMatches(db, request, { ...found, byVector }));
  // The cross-encoder learnt from web search. On an agent's work it takes many times as long, and gains nothing.
  if (!request.rerank || ranked.length < 2 || ranked[0]?.setting === 'work') return { ranked, background };
  await addRerankerSignal(ranked, query, request.rerank);
  return { ranked: byRank(ranked), background };
}
