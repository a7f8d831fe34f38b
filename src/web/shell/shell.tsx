import { Burger } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { type ComponentType, type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { AuditPage } from '../audit/audit-page.tsx';
import { AuditsPage } from '../audit/audits-page.tsx';
import { CheckpointsPage } from '../checkpoints/checkpoints-page.tsx';
import { ModelsPage } from '../context/models-page.tsx';
import { FactsPage } from '../facts/facts-page.tsx';
import { ImportPage } from '../import/import-page.tsx';
import { ProjectPage } from '../projects/project-page.tsx';
import { ProjectsPage } from '../projects/projects-page.tsx';
import { ReferencePage } from '../reference/reference-page.tsx';
import { SearchPage } from '../search/search-page.tsx';
import { useViewer } from '../service/viewer.tsx';
import { SessionPage } from '../sessions/session-page.tsx';
import { SessionsPage } from '../sessions/sessions-page.tsx';
import { StatusPage } from '../status/status-page.tsx';
import { AsWritten, useAsWritten } from '../text/as-written.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Empty, Page } from '../ui/page.tsx';
import { useAddress } from './address.ts';
import { Navigation } from './navigation.tsx';
import { useScrollPlace } from './places.ts';

const PAGES = new Map<string, ComponentType>(
  Object.entries({
    search: SearchPage,
    sessions: SessionsPage,
    session: SessionPage,
    projects: ProjectsPage,
    project: ProjectPage,
    facts: FactsPage,
    checkpoints: CheckpointsPage,
    audits: AuditsPage,
    audit: AuditPage,
    models: ModelsPage,
    import: ImportPage,
    status: StatusPage,
    api: ReferencePage,
  }),
);

function NoSuchPage(): ReactNode {
  return (
    <Page title="Not found">
      <Empty title="There is no such page">Choose one from the menu.</Empty>
    </Page>
  );
}

function OtherSpace(): ReactNode {
  const [{ space, to }, { spaces }] = [useAddress(), useViewer()];
  return (
    <Page title="Not your space">
      <Empty title={`Your key is not for “${space}”`}>
        {spaces?.map((own) => (
          <Link key={own} href={to('search', { space: own })}>
            Open “{own}”
          </Link>
        ))}
      </Empty>
    </Page>
  );
}

export function Shell(): ReactNode {
  const { page, space, params, to } = useAddress();
  const [isMenuOpen, menu] = useDisclosure();
  const search = (): void => (page === 'search' ? document.getElementById('query')?.focus() : navigate(to('search')));
  useHotkeys([
    ['/', search],
    ['shift+/', search],
  ]);
  const main = useRef<HTMLElement>(null);
  useScrollPlace(main, to(page, params));
  const [isAsWritten] = useAsWritten();
  const isAllowed = useViewer().spaces?.includes(space) ?? true;
  const Current = isAllowed ? (PAGES.get(page) ?? NoSuchPage) : OtherSpace;
  return (
    <div className="shell" data-menu={isMenuOpen || undefined}>
      <button type="button" className="skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the content
      </button>
      <header className="brand">
        <img src="icon.svg" alt="" width={26} height={26} />
        <span>Threadkeep</span>
        <Burger size="sm" opened={isMenuOpen} onClick={menu.toggle} aria-label="Menu" aria-expanded={isMenuOpen} />
      </header>
      <Navigation onLeave={menu.close} />
      <main ref={main} tabIndex={-1} key={JSON.stringify([space, page, params.id, page === 'audit' && params.summary])}>
        <Boundary>
          <AsWritten value={isAsWritten}>
            <Current />
          </AsWritten>
        </Boundary>
      </main>
    </div>
  );
}
