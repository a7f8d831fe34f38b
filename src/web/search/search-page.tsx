import { Button, CloseButton, Switch, TextInput } from '@mantine/core';
import { Search, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { RecallInput } from '../../client/index.ts';
import { roles } from '../../transcripts/types.ts';
import { useRead } from '../service/queries.ts';
import { RecentSessions, SessionList } from '../sessions/session-list.tsx';
import { useAddress } from '../shell/address.ts';
import { isIndexing, useSpaceStatus } from '../status/use-space-status.ts';
import { Notice } from '../ui/failure.tsx';
import { ChoiceFilter, ProjectFilter, TextFilter } from '../ui/filters.tsx';
import { sourceOptions, timeZone } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { WEAK_SCORE } from './hit-row.tsx';
import { Results } from './results.tsx';

const SESSION_FILTERS = ['project', 'source', 'since', 'until'];
const FILTERS = [...SESSION_FILTERS, 'role', 'kind', 'mode'];
const [FEW, MANY] = [30, 200];

function Filters(): ReactNode {
  const { params, change } = useAddress();
  // These are about passages, so without a query they would do nothing.
  const disabled = !params.q?.trim();
  return (
    <div className="filters">
      <ProjectFilter />
      <ChoiceFilter name="source" label="Source" data={sourceOptions} />
      <ChoiceFilter name="role" label="Said by" data={roles} disabled={disabled} />
      <ChoiceFilter name="kind" label="Kind" data={['message', 'summary', 'fact', 'note']} disabled={disabled} />
      <TextFilter name="since" label="From" type="date" />
      <TextFilter name="until" label="To" type="date" />
      <Switch
        size="xs"
        label="Rerank with a second model. It is slower, and the first use downloads it."
        disabled={disabled}
        checked={params.mode === 'best'}
        onChange={(event) => change({ mode: event.target.checked ? 'best' : undefined })}
      />
    </div>
  );
}

export function SearchPage(): ReactNode {
  const { params, change } = useAddress();
  const { q = '', sessionId, all } = params;
  const [typed, setTyped] = useState(q);
  useEffect(() => setTyped(q), [q]);
  const isAsked = q.trim() !== '';
  const filters = (isAsked ? FILTERS : SESSION_FILTERS)
    .filter((name) => params[name])
    .map((name) => [name, params[name]]);
  const [showsFilters, setShowsFilters] = useState(filters.length > 0);
  const limit = all ? MANY : FEW;
  const input: RecallInput = { query: q, limit, explain: true, timeZone, sessionId, ...Object.fromEntries(filters) };
  const found = useRead(['recall', input], ({ client }, signal) => client.recall(input, { signal }), {
    enabled: isAsked,
  });
  const isBehind = isIndexing(useSpaceStatus().data);
  return (
    <Page title="Search" lead="Find what was said in any session, by its words or its meaning.">
      <form
        className="search-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (typed !== q) change({ q: typed, all: undefined, weak: undefined });
          else if (isAsked) found.refetch();
        }}
      >
        <TextInput
          id="query"
          type="search"
          size="md"
          aria-label="Search the memory"
          placeholder="What did we decide about retries last week?"
          leftSection={<Search />}
          autoFocus={!isAsked}
          autoComplete="off"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" size="md" fz="sm">
          Search
        </Button>
        <Button
          size="md"
          fz="sm"
          variant="default"
          leftSection={<SlidersHorizontal />}
          aria-expanded={showsFilters}
          onClick={() => setShowsFilters(!showsFilters)}
        >
          Filters{filters.length > 0 && ` (${filters.length})`}
        </Button>
      </form>
      {showsFilters && <Filters />}
      {sessionId && (
        <div className="row small muted">
          In one session: <code>{sessionId}</code>
          <CloseButton size="sm" aria-label="Search all sessions" onClick={() => change({ sessionId: undefined })} />
        </div>
      )}
      {isAsked && isBehind && <Notice tone="info">Indexing is under way, so some passages may be missing.</Notice>}
      {isAsked && <Loaded query={found}>{(result) => <Results result={result} />}</Loaded>}
      {!isAsked && !sessionId && filters.length === 0 && <RecentSessions />}
      {!isAsked && !sessionId && filters.length > 0 && <h2>Sessions that match the filters</h2>}
      {!isAsked && !sessionId && filters.length > 0 && <SessionList filter={Object.fromEntries(filters)} />}
      {!all && Number(found.data?.hits[FEW - 1]?.score) >= WEAK_SCORE && (
        <Button variant="default" onClick={() => change({ all: 'true' }, { replace: true })}>
          Show up to {MANY}
        </Button>
      )}
    </Page>
  );
}
