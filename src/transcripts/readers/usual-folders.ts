import { join, resolve } from 'node:path';

/** A path below a usual folder, one pattern a level. Matching level by level keeps a walk out of workspaces. */
export type Layout = RegExp[];

/** A folder in which an agent keeps its transcripts or notes. */
export interface UsualFolder {
  folder: string;
  layouts: Layout[];
}

export interface UserFolders {
  home: string;
  platform: NodeJS.Platform;
  /** The folder that an environment variable names, or else the fallback path. */
  folder(variable: string, ...fallback: string[]): string;
}

export function userFolders(env: NodeJS.ProcessEnv, home: string, platform = process.platform): UserFolders {
  return {
    home,
    platform,
    folder: (variable, ...fallback) =>
      resolve(env[variable]?.replace(/^~(?=$|[\\/])/, () => home) || join(...fallback)),
  };
}

export const ANY = /./;
export const JSONL = /\.jsonl$/;
export const NOTE = /\.md$/i;

/** The layout, with the file up to `depth` folders further down. */
export function nested(folders: Layout, depth: number, file: RegExp): Layout[] {
  return Array.from({ length: depth + 1 }, (_, extra) => [...folders, ...Array<RegExp>(extra).fill(ANY), file]);
}

/** The `User` folders of VS Code and the editors built on it, by the names of their data folders. */
export function editorFolders({ folder, home, platform }: UserFolders, editors: string[]): string[] {
  const appData =
    platform === 'darwin'
      ? join(home, 'Library', 'Application Support')
      : platform === 'win32'
        ? folder('APPDATA', home, 'AppData', 'Roaming')
        : folder('XDG_CONFIG_HOME', home, '.config');
  return editors.map((editor) => join(appData, editor, 'User'));
}
