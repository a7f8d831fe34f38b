import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'imports-'));
afterAll(() => rmSync(root, { recursive: true }));
for (const path of ['biome.json', '.gitignore', 'scripts']) cpSync(path, join(root, path), { recursive: true });

test.each([
  ['app', "import { a } from '../http/a.ts';", false],
  ['app', "import { a } from '../recall/a.ts';", true],
  ['recall', "import type { A } from '../audit/a.ts';", false],
  ['archive', "await import('../app/a.ts');", false],
  ['context', "export { a } from '../archive/a.ts';", false],
  ['transcripts/readers', "import { a } from '../../inference/deep/a.ts';", false],
  ['transcripts/readers', "import { a } from '../../support/a.ts';", true],
  ['transcripts', "import a from 'better-sqlite3';", false],
  ['context', "import a from '@lancedb/lancedb';", false],
  ['http', "import { a } from '../cli/a.ts';", false],
  ['cli', "import { a } from '../http/a.ts';", true],
  ['client', "import type { A } from '../app/a.ts';", true],
  ['client', "export type {\n  A,\n} from '../app/a.ts';", true],
  ['client', "import { a } from './a.ts';", true],
  ['client', "import { type A } from '../app/a.ts';", false],
  ['client', "export { a } from '../app/a.ts';", false],
])('in src/%s, %s is allowed: %s', (folder, statement, allowed) => {
  const file = join(root, 'src', folder, 'probe.ts');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `// A comment.\n${statement}\n`);
  const biome = [resolve('node_modules/@biomejs/biome/bin/biome'), 'lint', file];
  const { status, stderr } = spawnSync(process.execPath, biome, { cwd: root, encoding: 'utf8' });
  expect(status, stderr).toBe(allowed ? 0 : 1);
  if (!allowed) expect(stderr).toMatch(/noRestrictedImports|may use only/);
});
