import { ActionIcon, CopyButton } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';

export const shellWord = (word: string): string =>
  /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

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
