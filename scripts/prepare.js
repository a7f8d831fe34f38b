// npm runs this after installing in a checkout, before packing, and in its own clone during an install from git.
import { execFileSync } from 'node:child_process';

const run = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });

// An install from git never runs `prepack`. npm sets this variable only in the clone that it is about to pack.
const isInstallFromGit = process.env._PACOTE_NO_PREPARE_ !== undefined;

if (!process.env.THREADKEEP_INSTALLING) run('scripts/install.js', ...(isInstallFromGit ? ['--ignore-scripts'] : []));
run('scripts/build.js');
if (isInstallFromGit) run('scripts/trim-bundle.js');
