import { Button } from '@mantine/core';
import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';

export function Failure({ error, onRetry }: { error?: { message: string } | null; onRetry?: () => void }): ReactNode {
  if (!error) return null;
  return (
    <div className="notice" data-tone="bad" role="alert">
      <CircleAlert />
      <span>{error.message}</span>
      {onRetry && (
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
