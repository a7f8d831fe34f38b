import { ActionIcon, CopyButton } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { serviceUrl } from '../service/connection.tsx';
import { useViewer } from '../service/viewer.tsx';
import { DEFAULT_SPACE, useAddress } from '../shell/address.ts';

/** For a POSIX shell or, on Windows, for PowerShell. */
export function shellWord(word: string, isWindows = false): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", isWindows ? "''" : `'\\''`)}'`;
}

/** Gives the line that runs a subcommand against this service. Without `flags`, it is for the current space. */
export function useCommandLine(): (words: string[], flags?: string[]) => string {
  const [{ command }, { space }] = [useViewer(), useAddress()];
  const { program = ['threadkeep'], flags: memory = ['--url', serviceUrl], isWindows } = command ?? {};
  return (words, flags = [...memory, ...(space === DEFAULT_SPACE ? [] : ['--space', space])]) =>
    [...program, ...words, ...flags].map((word) => shellWord(word, isWindows)).join(' ');
}

export function Command({ children }: { children: string }): ReactNode {
  return (
    <div className="command">
      <pre>{children}</pre>
      <CopyButton value={children}>
        {({ copied, copy }) => (
          <ActionIcon variant="subtle" color="gray" onClick={copy} aria-label={copied ? 'Copied' : 'Copy'}>
            {copied ? <Check /> : <Copy />}
          </ActionIcon>
        )}
      </CopyButton>
    </div>
  );
}
