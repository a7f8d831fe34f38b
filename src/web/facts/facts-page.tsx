import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Fact } from '../../features/facts/schemas.ts';
import { useList } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { ChoiceFilter, ProjectFilter } from '../ui/filters.tsx';
import { List } from '../ui/loaded.tsx';
import { Empty, Page } from '../ui/page.tsx';
import { FACT_KINDS, NewFact } from './fact-dialogs.tsx';
import { FactRow } from './fact-row.tsx';

export function FactsPage(): ReactNode {
  const { params, to } = useAddress();
  const { fact: one, kind, project, only } = params;
  const [isAdding, setAdding] = useState(false);
  const facts = useList('facts', [one, kind, project, only], async ({ client }, cursor) => {
    if (one) return { facts: [await client.getFact(one)], nextCursor: null };
    const state = { pinned: only === 'pinned' || undefined, retired: only === 'retired' || undefined };
    return client.listFacts({ cursor, project, kind: kind as Fact['kind'], ...state });
  });
  const empty =
    kind || project || only ? (
      <Empty title="No fact matches">Clear a filter.</Empty>
    ) : (
      <Empty title="No facts yet">
        Save a rule or a decision that an agent must not lose, such as “Never push to main.” You can also pin what an
        audit finds missing.
        <Link href={to('facts', { only: 'retired' })}>Retired facts are listed apart</Link>
      </Empty>
    );
  return (
    <Page
      title="Facts"
      lead="Kept word for word, with their source and their history."
      actions={
        <IfWritable>
          <Button leftSection={<Plus />} onClick={() => setAdding(true)}>
            New fact
          </Button>
        </IfWritable>
      }
    >
      {one ? (
        <Link href={to('facts')}>Show all facts</Link>
      ) : (
        <div className="filters">
          <ProjectFilter />
          <ChoiceFilter name="kind" label="Kind" data={FACT_KINDS} />
          <ChoiceFilter name="only" label="Only" data={['pinned', 'retired']} />
        </div>
      )}
      <List query={facts} empty={empty}>
        {(fact) => <FactRow key={fact.id} fact={fact} />}
      </List>
      {isAdding && <NewFact onClose={() => setAdding(false)} />}
    </Page>
  );
}
