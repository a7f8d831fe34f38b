import { Burger } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import type { ComponentType, ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { AuditPage } from '../audit/audit-page.tsx';
import { AuditsPage } from '../audit/audits-page.tsx';
import { CheckpointsPage } from '../checkpoints/checkpoints-page.tsx';
import { ModelsPage } from '../context/models-page.tsx';
import { FactsPage } from '../facts/facts-page.tsx';
import { ImportPage } from '../import/import-page.tsx';
import { ReferencePage } from '../reference/reference-page.tsx';
import { SearchPage } from '../search/search-page.tsx';
import { SessionPage } from '../sessions/session-page.tsx';
import { SessionsPage } from '../sessions/sessions-page.tsx';
import { StatusPage } from '../status/status-page.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Empty, Page } from '../ui/page.tsx';
import { useAddress } from './address.ts';
import { Navigation } from './navigation.tsx';

const PAGES = new Map<string, ComponentType>(
  Object.entries({
    search: SearchPage,
    sessions: SessionsPage,
    session: SessionPage,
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

export function Shell(): ReactNode {
  const { page, space, params, to } = useAddress();
  const [isMenuOpen, menu] = useDisclosure();
  const search = (): void => (page === 'search' ? document.getElementById('query')?.focus() : navigate(to('search')));
  useHotkeys([
    ['/', search],
    ['shift+/', search],
  ]);
  const Current = PAGES.get(page) ?? NoSuchPage;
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
      <main tabIndex={-1} key={JSON.stringify([space, page, params.id, page === 'audit' && params.summary])}>
        <Boundary>
          <Current />
        </Boundary>
      </main>
    </div>
  );
}
