import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { projectNear } from '../../transcripts/project-marker.ts';

/** The project that a file beside a transcript on this machine names. */
export function markedProjectOf(path: string): Promise<string | undefined> {
  return projectNear(resolve(path), (marker) => readFile(marker, 'utf8'));
}
