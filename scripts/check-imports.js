// Checks the imports under src/: they point down the layers, and form no circle of files or of modules.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** What each folder may import, besides all that those folders may. */
const LAYERS = {
  support: [],
  text: ['support'],
  transcripts: ['text'],
  statements: ['transcripts'],
  masking: ['transcripts'],
  archive: ['masking'],
  inference: ['transcripts'],
  recall: ['archive', 'inference', 'statements'],
  audit: ['archive', 'inference', 'statements'],
  context: ['statements'],
  store: ['recall', 'context'],
  http: ['store'],
  lifecycle: ['http'],
  ingest: ['lifecycle'],
  features: ['ingest', 'audit'],
  proxy: ['features'],
  client: ['features'],
  mcp: ['client'],
  web: ['client'],
  agents: ['client'],
  service: ['proxy', 'mcp', 'agents'],
  cli: ['service'],
};

/** In these folders, each subfolder is a module of its own. */
const GROUPS = ['features', 'ingest', 'lifecycle'];

/** Programs load these as a library, without SQLite, LanceDB or ONNX. */
const PORTABLE = ['support', 'text', 'transcripts', 'statements', 'context', 'client'];
const NATIVE_PACKAGE = /^(better-sqlite3|drizzle-orm|@lancedb\/|@huggingface\/transformers|onnxruntime-)/;

const IMPORT = /^(?:import|export)( type)?(?:[\w\s{},*$]* from)? '([^']+)'|\bimport\('([^']+)'\)/gm;

const folderOf = (file) => file.split('/')[0];
const moduleOf = (file) => file.split('/', GROUPS.includes(folderOf(file)) ? 2 : 1).join('/');

function importsOf(file) {
  return [...readFileSync(`src/${file}`, 'utf8').matchAll(IMPORT)].map(([, typeOnly, named, dynamic]) => {
    const name = named ?? dynamic;
    const target = name.startsWith('.') ? posix.join(posix.dirname(file), name) : undefined;
    return { file, name, target, isTypeOnly: typeOnly !== undefined };
  });
}

function foldersBelow(folder) {
  const found = new Set([folder]);
  for (const each of found) for (const next of LAYERS[each] ?? []) found.add(next);
  return found;
}

function faultOf({ file, name, target, isTypeOnly }) {
  const folder = folderOf(file);
  if (!(folder in LAYERS)) return `src/${folder} is not among the layers in scripts/check-imports.js`;
  if (!target) {
    const isRefused = PORTABLE.includes(folder) && NATIVE_PACKAGE.test(name);
    return isRefused ? `src/${folder} must load without SQLite, LanceDB or ONNX` : undefined;
  }
  const to = folderOf(target);
  if (!foldersBelow(folder).has(to)) return `src/${folder} may not import src/${to}`;
  if (folder === 'client' && to !== 'client' && !isTypeOnly) return 'src/client may import only types from outside';
}

/** One circle for each import that closes one. `nodeOf` says what counts as one place. */
function findCircles(imports, nodeOf) {
  const edges = new Map();
  for (const each of imports) {
    const [from, to] = [nodeOf(each.file), nodeOf(each.target)];
    if (from !== to) edges.set(from, (edges.get(from) ?? new Map()).set(to, each));
  }
  const done = new Set();
  const circles = [];
  function visit(node, path) {
    if (done.has(node)) return;
    for (const [next, edge] of edges.get(node) ?? []) {
      const walked = [...path, edge];
      const start = walked.findIndex(({ file }) => nodeOf(file) === next);
      if (start >= 0) circles.push(walked.slice(start));
      else visit(next, walked);
    }
    done.add(node);
  }
  for (const node of edges.keys()) visit(node, []);
  return circles.map((circle) =>
    ['A circle:', ...circle.map(({ file, target }) => `${file} > ${target}`)].join('\n  '),
  );
}

const imports = readdirSync('src', { recursive: true })
  .map((name) => name.replaceAll('\\', '/'))
  .filter((name) => /\.tsx?$/.test(name))
  .flatMap(importsOf);
const inner = imports.filter((each) => each.target && !faultOf(each));
const faults = [
  ...imports.filter(faultOf).map((each) => `src/${each.file} imports ${each.name}: ${faultOf(each)}.`),
  ...findCircles(inner, (file) => file),
  ...findCircles(inner, moduleOf),
];
for (const fault of new Set(faults)) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
