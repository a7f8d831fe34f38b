import { Problem } from '../support/problem.ts';

/** Keeps an edit from replacing a version that its author never saw. `savedAt` is the time of the current one. */
export function requireUnchanged(what: string, savedAt: number | undefined, basedOn: string | undefined): void {
  if (basedOn === undefined || savedAt === Date.parse(basedOn)) return;
  const fate = savedAt === undefined ? 'deleted' : 'changed';
  throw new Problem(409, `This ${what} was ${fate} while you were editing it, so nothing was saved.`);
}
