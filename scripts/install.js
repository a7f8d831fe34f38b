// Installs the dependencies, unless those of the lock file are already there. Arguments go to npm.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesIn = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {});

// npm writes this record last, so an interrupted install has none.
const installed = packagesIn('node_modules/.package-lock.json');
const isComplete = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional, devOptional }]) =>
    path === '' || optional || devOptional || installed[path]?.version === version,
);

if (!isComplete) {
  // The flags undo what an outer `npm install --global` or `npm pack --dry-run` hands down.
  const flags =
    '--include=dev --no-save --no-audit --no-fund --global=false --location=project --prefix=. --dry-run=false';
  execSync(`npm install ${flags} ${process.argv.slice(2).join(' ')}`, {
    stdio: ['ignore', process.stderr, 'inherit'],
    env: { ...process.env, THREADKEEP_INSTALLING: '1' },
  });
}
