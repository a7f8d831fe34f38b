import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { DEFAULT_DATA, type Settings } from '../../store/settings.ts';
import { packagePath } from '../../support/package-path.ts';
import { type Grant, isLimited } from '../keys/grants.ts';
import type { Viewer } from './schemas.ts';

/** `npm start` and `npx` add folders to the path that the user's own shell lacks. */
function isOnPath(main: string): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  return folders
    .map((folder) => join(folder, 'threadkeep'))
    .some((path) => existsSync(path) && realpathSync(path) === main);
}

/** What the key in use may do, so that the page offers nothing else. */
export function getViewer({ data, summariserModel }: Settings, grant: Grant): Viewer {
  const main = packagePath('dist/cli/main.js');
  const command = {
    program: isOnPath(main) ? ['threadkeep'] : ['node', main],
    flags: data === DEFAULT_DATA ? [] : ['--data', data],
    isWindows: process.platform === 'win32',
  };
  return {
    spaces: grant.spaces,
    readOnly: grant.readOnly,
    judge: summariserModel,
    command: isLimited(grant) ? undefined : command,
  };
}
