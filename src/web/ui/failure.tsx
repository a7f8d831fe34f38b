import { Button } from '@mantine/core';
import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { ThreadkeepError } from '../../client/index.ts';
import { nameFields } from './name-fields.ts';

/** The service names a field as a program sends it, and the client speaks of addresses. */
function plainly(error: { message: string }): string {
  if (error instanceof ThreadkeepError && error.status === 0)
    return 'The service does not answer. Is it still running?';
  return nameFields(error.message, (path) => path.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

export function Failure({ error, onRetry }: { error?: { message: string } | null; onRetry?: () => void }): ReactNode {
  if (!error) return null;
  return (
    <div className="notice" data-tone="bad" role="alert">
      <CircleAlert />
      <span>{plainly(error)}</span>
      {onRetry && !(error instanceof ThreadkeepError && error.status === 422) && (
        <Button size="compact-xs" variant="default" onClick={() => onRetry()}>
          Try again
        </Button>
      )}
    </div>
  );
}

export function Notice({ children, tone = 'warn' }: { children: ReactNode; tone?: 'warn' | 'info' }): ReactNode {
  return (
    <div className="notice" data-tone={tone} role="status">
      <Info />
      <span>{children}</span>
    </div>
  );
}
