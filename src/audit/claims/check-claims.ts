import { setImmediate } from 'node:timers/promises';
import { evidenceAt } from '../evidence/find-evidence.ts';
import { Originals } from '../evidence/originals.ts';
import type { AuditTools, CheckedClaims, CheckName, Claim, SourceMessage } from '../types.ts';
import { questionsFor, weighAnswer } from './check-entailment.ts';
import { checkExactly, type Finding } from './exact-checks.ts';
import { Inquiry } from './inquiry.ts';
import { opposite } from './objection.ts';
import { overall } from './overall.ts';
import { splitClaims } from './split-claims.ts';
import { withoutEcho } from './without-echo.ts';

const QUOTES = 3;
const UNREAD_DOUBT = 0.3;
const VERBATIM_DOUBT = 0.02;

function toClaim({ inquiry: { originals, claim, ranked }, objection, isVerbatim, doubt }: Finding): Claim {
  const { text, start } = claim;
  const places = new Set([objection?.place ?? [], ranked].flat());
  const evidence = [...places].slice(0, QUOTES).map((place) => evidenceAt(originals, place));
  const found = { text, start, end: start + text.length };
  if (objection)
    return { ...found, verdict: objection.verdict, confidence: objection.doubt, reason: objection.reason, evidence };
  return {
    ...found,
    verdict: 'supported',
    confidence: opposite(doubt ?? (isVerbatim ? VERBATIM_DOUBT : UNREAD_DOUBT)),
    evidence,
  };
}

/** Holds each claim of a summary against the messages that it replaced. */
export async function checkClaims(
  messages: SourceMessage[],
  summary: string,
  tools: AuditTools,
): Promise<CheckedClaims> {
  const { entail, deadline = Number.POSITIVE_INFINITY, signal, onProgress } = tools;
  const assertions = splitClaims(summary);
  const originals = await Originals.of(withoutEcho(messages, assertions), signal);
  const findings: Finding[] = [];
  for (const claim of assertions) {
    findings.push(checkExactly(new Inquiry(originals, claim)));
    await setImmediate();
    signal?.throwIfAborted();
  }
  const checks: CheckName[] = ['evidence', 'exact'];
  const questions = entail ? questionsFor(findings) : [];
  const total = findings.length;
  for (const [asked, { finding, pair }] of questions.entries()) {
    if (!entail || Date.now() >= deadline) break;
    onProgress?.({ done: total - questions.length + asked, total });
    findings[findings.indexOf(finding)] = weighAnswer(finding, await entail([pair]));
    if (asked === 0) checks.push('entailment');
    signal?.throwIfAborted();
  }
  onProgress?.({ done: total, total });
  const claims = findings.map(toClaim);
  return { claims, ...overall(claims), checks };
}
