import { useThrottledCallback, useWindowEvent } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useRef, useState } from 'react';
import type { Client, ImportResult } from '../../client/index.ts';
import { hasStatus, useService } from '../service/connection.tsx';
import { useAddress } from '../shell/address.ts';
import { timeZone } from '../ui/format.ts';
import { type ChosenFile, chooseFiles, type DroppedFile } from './choose-files.ts';

export interface Upload extends ChosenFile {
  key: number;
  space: string;
  /** `skipped`: a file in a folder that is no transcript. `clashing`: another note has its name. */
  state: 'waiting' | 'sending' | 'done' | 'skipped' | 'clashing' | 'failed';
  progress?: number;
  result?: ImportResult;
  error?: Error;
}

/** What to do with a note whose name is taken. */
export type Clash = 'replace' | 'keep-both';

interface Imports {
  uploads: Upload[];
  /** By space, how many dropped files were passed over for their names. */
  passedOver: Map<string, number>;
  isBusy: boolean;
  add: (files: DroppedFile[]) => void;
  retry: (uploads: Upload[], clash?: Clash) => void;
}

const ImportsContext = createContext<Imports | undefined>(undefined);

export function useImports(): Imports {
  return use(ImportsContext) as Imports;
}

export const isPending = ({ state }: Upload): boolean => state === 'waiting' || state === 'sending';

const isClash = (error: unknown, { name }: Upload): boolean => hasStatus(error, 409) && /\.(md|markdown)$/i.test(name);

async function send(
  client: Client,
  upload: Upload,
  clash: Clash | undefined,
  onProgress: (share: number) => void,
): Promise<ImportResult> {
  const { file, notes } = upload;
  const project = await upload.findProject();
  const options = {
    explain: true,
    notes,
    project,
    timeZone,
    modifiedAt: new Date(file.lastModified).toISOString(),
    onProgress,
  };
  // A browser does not tell a file's whole path, so two projects' notes can have one name.
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? upload.name : `copy ${copy}/${upload.name}`;
    try {
      return await client.importFile(file, { ...options, name, replaceNote: clash === 'replace' });
    } catch (error) {
      if (clash !== 'keep-both' || !isClash(error, upload)) throw error;
    }
  }
}

function stateAfter(error: unknown, upload: Upload): Upload['state'] {
  if (isClash(error, upload)) return 'clashing';
  return !upload.isNamed && hasStatus(error, 422) ? 'skipped' : 'failed';
}

/** Sends files one at a time. It lies above the pages, so an import goes on while the user looks around. */
export function ImportQueue({ children }: { children: ReactNode }): ReactNode {
  const [{ client }, { space }, queries] = [useService(), useAddress(), useQueryClient()];
  const [uploads, setUploads] = useState<Upload[]>([]);
  const [passedOver, setPassedOver] = useState(new Map<string, number>());
  const queue = useRef({ last: Promise.resolve(), count: 0 }).current;
  const refresh = useThrottledCallback(() => void queries.invalidateQueries(), 2000);
  const isBusy = uploads.some(isPending);
  useWindowEvent('beforeunload', (event) => isBusy && event.preventDefault());

  function change(keys: Set<number>, changes: Partial<Upload>): void {
    setUploads((all) => all.map((each) => (keys.has(each.key) ? { ...each, ...changes } : each)));
  }

  function enqueue(upload: Upload, clash?: Clash): void {
    const update = (changes: Partial<Upload>): void => change(new Set([upload.key]), changes);
    queue.last = queue.last.then(async () => {
      update({ state: 'sending', progress: 0 });
      await send(client, upload, clash, (progress) => update({ progress })).then(
        (result) => update({ state: 'done', result }),
        (error) => update({ state: stateAfter(error, upload), error }),
      );
      refresh();
    });
  }

  const add: Imports['add'] = (files) => {
    const added = chooseFiles(files).map(
      (chosen): Upload => ({ ...chosen, key: queue.count++, space, state: 'waiting' }),
    );
    setPassedOver((before) => new Map(before).set(space, (before.get(space) ?? 0) + files.length - added.length));
    setUploads((all) => [...added, ...all]);
    for (const upload of added) enqueue(upload);
  };

  const retry: Imports['retry'] = (again, clash) => {
    change(new Set(again.map(({ key }) => key)), { state: 'waiting', error: undefined });
    for (const upload of again) enqueue(upload, clash);
  };

  return <ImportsContext value={{ uploads, passedOver, isBusy, add, retry }}>{children}</ImportsContext>;
}
