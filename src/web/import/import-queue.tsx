import { useWindowEvent } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useRef, useState } from 'react';
import type { ImportResult } from '../../client/index.ts';
import { useService } from '../service/connection.tsx';
import { useAddress } from '../shell/address.ts';
import { timeZone } from '../ui/format.ts';

export interface Upload {
  key: number;
  space: string;
  name: string;
  /** Absent while it waits. */
  progress?: number;
  result?: ImportResult;
  error?: Error;
}

interface Imports {
  uploads: Upload[];
  isBusy: boolean;
  add: (files: (File & { path?: string })[]) => void;
}

const ImportsContext = createContext<Imports | undefined>(undefined);

export function useImports(): Imports {
  return use(ImportsContext) as Imports;
}

/** Sends files one at a time. It lies above the pages, so an import goes on while the user looks around. */
export function ImportQueue({ children }: { children: ReactNode }): ReactNode {
  const [{ client }, { space }, queries] = [useService(), useAddress(), useQueryClient()];
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef({ last: Promise.resolve(), count: 0 }).current;
  const isBusy = uploads.some(({ result, error }) => !result && !error);
  useWindowEvent('beforeunload', (event) => isBusy && event.preventDefault());

  async function send({ key, name }: Upload, file: File): Promise<void> {
    const update = (changes: Partial<Upload>): void =>
      setUploads((all) => all.map((each) => (each.key === key ? { ...each, ...changes } : each)));
    update({ progress: 0 });
    await client.importFile(file, { name, timeZone, onProgress: (progress) => update({ progress }) }).then(
      (result) => update({ result }),
      (error) => update({ error }),
    );
    void queries.invalidateQueries({ queryKey: [space] });
  }

  const add: Imports['add'] = (files) => {
    const added = files.map((file) => {
      const upload = { key: queue.count++, space, name: (file.path ?? file.name).replace(/^\.?\//, '') };
      queue.last = queue.last.then(() => send(upload, file));
      return upload;
    });
    setUploads((all) => [...added, ...all]);
  };

  return <ImportsContext value={{ uploads, isBusy, add }}>{children}</ImportsContext>;
}
