import { type ReactNode, useState } from 'react';
import { hasStatus } from '../service/connection.tsx';

interface Version {
  text: string;
  savedAt: string;
}

interface Edit {
  /** Runs a write that is based on the version last shown. If that is no longer current, the newer one is shown. */
  guard(write: (basedOn: string) => Promise<unknown>, readCurrent: () => Promise<Version>): Promise<void>;
  newerVersion: ReactNode;
}

/** For a dialog that edits something which an agent may save meanwhile. */
export function useEdit(savedAt: string): Edit {
  const [opened] = useState(savedAt);
  const [newer, setNewer] = useState<Version>();
  return {
    async guard(write, readCurrent): Promise<void> {
      const basedOn = newer?.savedAt ?? opened;
      await write(basedOn).catch(async (error) => {
        const current = hasStatus(error, 409) ? await readCurrent().catch(() => undefined) : undefined;
        if (current && current.savedAt !== basedOn) setNewer(current);
        throw error;
      });
    },
    newerVersion: newer && (
      <section className="stack tight" aria-label="Saved meanwhile">
        <b>Saved meanwhile</b>
        <pre className="code newer">{newer.text}</pre>
        <p className="muted small">Copy what you need from it. If you save again, it becomes an earlier version.</p>
      </section>
    ),
  };
}
