// Compiles src/ into dist/, unless dist/ already matches the sources.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';

const STAMP = '.sources-hash';
const { bin } = JSON.parse(fs.readFileSync('package.json', 'utf8'));

function filesIn(folder) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => fs.statSync(join(folder, name)).isFile()).sort();
}

/** Covers the names in dist/ too, so that a missing or stray file there causes a build. */
function stampFor(sourcesHash, folder) {
  const built = filesIn(folder).filter((name) => name !== STAMP);
  return sourcesHash.copy().update(built.join('\n')).digest('hex');
}

function compileInto(folder, sources) {
  // `npm run check` reports type errors.
  const tsc = ['node_modules/typescript/bin/tsc', '--noCheck', '--outDir', folder];
  execFileSync(process.execPath, tsc, { stdio: ['ignore', process.stderr, 'inherit'] });
  for (const asset of sources.filter((name) => !name.endsWith('.ts')))
    fs.cpSync(join('src', asset), join(folder, asset));
}

/** File by file, so that a service running from dist/ never finds one missing or half written. */
function moveToDist(folder) {
  const built = new Set(filesIn(folder));
  const executables = Object.values(bin).map((path) => join(path));
  for (const name of built) {
    const target = join('dist', name);
    if (executables.includes(target)) fs.chmodSync(join(folder, name), 0o755);
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.renameSync(join(folder, name), target);
  }
  for (const name of filesIn('dist')) if (!built.has(name)) fs.rmSync(join('dist', name), { force: true });
}

const sources = filesIn('src');
const hash = createHash('sha256');
for (const path of ['tsconfig.json', 'package-lock.json', ...sources.map((name) => join('src', name))]) {
  hash.update(`${path}\0`).update(fs.readFileSync(path));
}
const stampPath = join('dist', STAMP);
if (!fs.existsSync(stampPath) || fs.readFileSync(stampPath, 'utf8') !== stampFor(hash, 'dist')) {
  const staging = fs.mkdtempSync('.build-');
  try {
    compileInto(staging, sources);
    const stamp = stampFor(hash, staging);
    moveToDist(staging);
    fs.writeFileSync(stampPath, stamp);
  } finally {
    fs.rmSync(staging, { recursive: true });
  }
}
