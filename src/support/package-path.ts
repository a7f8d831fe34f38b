import { fileURLToPath } from 'node:url';

/** A path inside the installed package. `src/support` and `dist/support` lie equally deep. */
export function packagePath(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url));
}
