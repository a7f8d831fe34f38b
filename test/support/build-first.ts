import { execFileSync } from 'node:child_process';

/** Child processes start from dist/, so it must match the sources before any test runs. */
export default function buildFirst() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
