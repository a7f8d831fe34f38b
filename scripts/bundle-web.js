import fs from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => fs.readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Writes the dashboard and its libraries' licences into a folder. Returns the sources outside src/web that it holds. */
export async function bundleWeb(outdir) {
  const { metafile } = await build({
    entryPoints: ['src/web/main.tsx', 'src/web/index.html', 'src/web/icon.svg'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2024',
    metafile: true,
    banner: { js: '/*! The licences of the bundled libraries are in licenses.txt. */' },
    logLevel: 'warning',
  });
  const bundled = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const libraries = new Set(bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  fs.writeFileSync(
    join(outdir, 'licenses.txt'),
    [...libraries]
      .sort()
      .map(noticeOf)
      .join(`\n\n${'-'.repeat(80)}\n\n`),
  );
  return Object.keys(metafile.inputs).filter((path) => /^src\/(?!web\/)/.test(path));
}
