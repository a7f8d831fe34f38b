import { resolve } from 'node:path';

/** A relative path such as `.` means nothing to the service, so it is resolved here. A bare name stays a name. */
export function projectFilter(project: string): string {
  return /^\.\.?(?:[\\/]|$)/.test(project) ? resolve(project) : project;
}
