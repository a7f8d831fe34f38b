import { STATUS_CODES } from 'node:http';
import { HTTPException } from 'hono/http-exception';
import type { Logger } from 'pino';
import type { z } from 'zod';
import { Busy } from '../store/back-pressure.ts';
import type { problemSchema } from '../store/schemas.ts';
import { asFullDisk } from '../support/full-disk.ts';
import { loggableError } from '../support/loggable-error.ts';
import { Problem } from '../support/problem.ts';
import { describeIssue } from './describe-issue.ts';

type ProblemDocument = z.infer<typeof problemSchema>;

const LISTED_ISSUES = 5;

export function invalidRequest({ issues: all }: Pick<z.ZodError, 'issues'>): Problem {
  // Of a field's faults, the last is that of its narrowest rule.
  const issues = [...new Map(all.map((issue) => [issue.path.join('.'), issue])).values()];
  const listed = issues
    .slice(0, LISTED_ISSUES)
    .map((issue) => `${issue.path.join('.') || 'body'}: ${describeIssue(issue)}`);
  const more = issues.length > LISTED_ISSUES ? [`and ${issues.length - LISTED_ISSUES} more`] : [];
  return new Problem(422, [...listed, ...more].join('; '));
}

export function toProblemDocument(thrown: unknown, log: Logger): ProblemDocument {
  const error = asFullDisk(thrown) ?? thrown;
  const isExpected = error instanceof Problem || error instanceof HTTPException;
  if (!isExpected) log.error({ error: loggableError(error) }, 'A request failed');
  const status = isExpected ? error.status : 500;
  const detail = isExpected ? error.message : 'The service failed. Its log has the cause.';
  return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail };
}

export function retryHeaders(error: unknown): Record<string, string> {
  return error instanceof Busy ? { 'retry-after': String(error.retryAfterSeconds) } : {};
}

export function problemResponse(error: unknown, log: Logger): Response {
  const document = toProblemDocument(error, log);
  const headers = new Headers({ 'content-type': 'application/problem+json', ...retryHeaders(error) });
  if (document.status === 401) headers.set('www-authenticate', 'Bearer');
  return new Response(JSON.stringify(document), { status: document.status, headers });
}
