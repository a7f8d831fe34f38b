import { Button, Loader, SegmentedControl, useMantineColorScheme } from '@mantine/core';
import {
  Activity,
  Braces,
  Flag,
  FolderGit2,
  Gauge,
  LogOut,
  MessagesSquare,
  Pin,
  Scale,
  Search,
  Upload,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useImports } from '../import/import-queue.tsx';
import { useService } from '../service/connection.tsx';
import { useViewer } from '../service/viewer.tsx';
import { isIndexing, useSpaceStatus } from '../status/use-space-status.ts';
import { AsWrittenSwitch } from '../text/as-written.tsx';
import { useAddress } from './address.ts';
import { SpaceSwitcher } from './space-switcher.tsx';

const GROUPS = {
  Recall: [
    ['search', 'Search', Search],
    ['projects', 'Projects', FolderGit2],
    ['sessions', 'Sessions', MessagesSquare],
    ['facts', 'Facts', Pin],
    ['checkpoints', 'Checkpoints', Flag],
  ],
  Context: [
    ['audits', 'Audits', Scale],
    ['models', 'Models', Gauge],
  ],
  Service: [
    ['import', 'Import', Upload],
    ['status', 'Status', Activity],
    ['api', 'API reference', Braces],
  ],
} as const;

export function Navigation({ onLeave }: { onLeave: () => void }): ReactNode {
  const { page, to } = useAddress();
  const [{ signOut }, { readOnly }] = [useService(), useViewer()];
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const isBusy: Record<string, boolean> = { status: isIndexing(useSpaceStatus().data), import: useImports().isBusy };
  return (
    <nav className="navigation" aria-label="Main">
      <SpaceSwitcher onLeave={onLeave} />
      {Object.entries(GROUPS).map(([group, links]) => (
        <div key={group}>
          <div className="eyebrow">{group}</div>
          {links
            .filter(([target]) => !readOnly || target !== 'import')
            .map(([target, label, Icon]) => (
              <Link
                key={target}
                href={to(target)}
                onClick={onLeave}
                aria-current={[page, `${page}s`].includes(target) ? 'page' : undefined}
              >
                <Icon /> {label}
                {isBusy[target] && <Loader size={12} ml="auto" role="img" aria-label="(working)" />}
              </Link>
            ))}
        </div>
      ))}
      <div className="stack tight account">
        {readOnly && <span className="muted small">This key may only read.</span>}
        {signOut && (
          <Button size="xs" variant="default" leftSection={<LogOut />} onClick={signOut}>
            Sign out
          </Button>
        )}
        <AsWrittenSwitch />
      </div>
      <SegmentedControl
        size="xs"
        aria-label="Colour scheme"
        value={colorScheme}
        onChange={setColorScheme}
        data={[
          { value: 'auto', label: 'Auto' },
          { value: 'light', label: 'Light' },
          { value: 'dark', label: 'Dark' },
        ]}
      />
    </nav>
  );
}
