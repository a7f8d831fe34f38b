import { isMemoryNoteName, mayBeTranscript, SKIPPED_FOLDERS } from '../../transcripts/file-names.ts';
import { projectNear } from '../../transcripts/project-marker.ts';

export type DroppedFile = File & { path?: string };

export interface ChosenFile {
  file: File;
  name: string;
  /** It was dropped by itself, and not found in a folder. */
  isNamed: boolean;
  /** Whether Markdown that is no transcript is kept as a note. A folder's READMEs are not memories. */
  notes: boolean;
  findProject: () => Promise<string | undefined>;
}

/** The files of a drop that `threadkeep import` would read, newest first. */
export function chooseFiles(dropped: DroppedFile[]): ChosenFile[] {
  const byName = new Map(dropped.map((file) => [nameOf(file), file]));
  const readText = async (path: string): Promise<string> => byName.get(path)?.text() ?? '';
  return dropped
    .toSorted((a, b) => b.lastModified - a.lastModified)
    .flatMap((file) => {
      const name = nameOf(file);
      const [, ...below] = name.split('/');
      const isNamed = below.length === 0;
      if (!isNamed && (below.some((level) => SKIPPED_FOLDERS.has(level)) || !mayBeTranscript(name))) return [];
      return {
        file,
        name,
        isNamed,
        notes: isNamed || isMemoryNoteName(name),
        findProject: () => projectNear(name, readText),
      };
    });
}

function nameOf({ path, name }: DroppedFile): string {
  return (path ?? name).replace(/^\.?\//, '');
}
