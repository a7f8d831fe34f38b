// npm runs this after installing in a checkout, before packing, and twice in its own clone during an install from git.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const CLONE_MARK = 'node_modules/.temporary-clone';
const run = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });

/**
 * `npm install --global` hands its flag down to the install in the clone, which therefore links the clone into the
 * global folder. npm would then unpack the package through that link, and delete it along with the clone.
 */
function removeGlobalLinkToClone() {
  const { npm_config_global_prefix: prefix = '', npm_package_name: name } = process.env;
  const path = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(path) || !lstatSync(path).isSymbolicLink() || realpathSync(path) !== realpathSync('.')) return;
  unlinkSync(path);
  mkdirSync(path);
}

if (process.env.THREADKEEP_INSTALLING) {
  run('scripts/build.js');
} else if (process.env._PACOTE_NO_PREPARE_) {
  // Only the first run in npm's clone has this variable. An install from git never runs `prepack`, so trim here.
  run('scripts/install.js', '--ignore-scripts');
  run('scripts/build.js');
  run('scripts/trim-bundle.js');
  writeFileSync(CLONE_MARK, '');
} else if (existsSync(CLONE_MARK)) {
  removeGlobalLinkToClone();
} else {
  run('scripts/install.js');
  run('scripts/build.js');
}
