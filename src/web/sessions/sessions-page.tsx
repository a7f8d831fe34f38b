import type { ReactNode } from 'react';
import { useAddress } from '../shell/address.ts';
import { ChoiceFilter, ProjectFilter, TextFilter } from '../ui/filters.tsx';
import { sourceOptions } from '../ui/format.ts';
import { Page } from '../ui/page.tsx';
import { SessionList } from './session-list.tsx';

export function SessionFilters({ children }: { children?: ReactNode }): ReactNode {
  return (
    <div className="filters">
      <TextFilter name="q" label="Title or digest" />
      {children}
      <TextFilter name="branch" label="Branch" />
      <TextFilter name="since" label="From" type="date" />
      <TextFilter name="until" label="To" type="date" />
    </div>
  );
}

export function SessionsPage(): ReactNode {
  const { q, project, source, branch, since, until } = useAddress().params;
  return (
    <Page title="Sessions" lead="Every conversation in full, whatever its agent compacted or deleted since.">
      <SessionFilters>
        <ProjectFilter />
        <ChoiceFilter name="source" label="Source" data={sourceOptions} />
      </SessionFilters>
      <SessionList filter={{ q, project, source, branch, since, until }} />
    </Page>
  );
}
