import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { AgentList } from '../../features/dashboard/schemas.ts';
import type { Source } from '../../transcripts/types.ts';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { Command, useCommandLine } from '../ui/command.tsx';
import { moment } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';

type Agent = AgentList[number];

function standingOf({ state, space }: Agent, current: string): { label: string; tone?: string } {
  if (state === 'not-connected') return { label: 'Not connected' };
  if (state === 'broken') return { label: 'Broken', tone: 'bad' };
  if (space === null) return { label: 'Connected to another memory' };
  if (space !== current) return { label: `Connected to the space “${space}”` };
  return state === 'outdated'
    ? { label: 'Connected, but outdated', tone: 'warn' }
    : { label: 'Connected', tone: 'good' };
}

function AgentRow({ agent }: { agent: Agent }): ReactNode {
  const { name, title, state, detail, hasHooks, hooksRanAt, setupArgs } = agent;
  const [{ space, to }, commandLine] = [useAddress(), useCommandLine()];
  const { label, tone } = standingOf(agent, space);
  const [latest] =
    useRead(['latest', name], ({ client }) => client.listSessions({ source: name as Source, limit: 1, digests: false }))
      .data?.sessions ?? [];
  const hooks = hooksRanAt ? `Its hooks last ran on ${moment(hooksRanAt)}` : 'Its hooks have never run';
  return (
    <li className="stack tight">
      <div className="row spread">
        <b>{title}</b>
        <span className="tag" data-tone={tone}>
          {label}
        </span>
      </div>
      <div className="meta">
        {state !== 'not-connected' && <span>{hasHooks ? hooks : 'It has the tools, and no hooks'}</span>}
        {latest && <Link href={to('session', { id: latest.id })}>Latest session: {moment(latest.updatedAt)}</Link>}
      </div>
      {detail && <p className="small">{detail}</p>}
      {state === 'not-connected' && <Command>{commandLine(['setup', name])}</Command>}
      {detail && <Command>{commandLine(['setup', ...setupArgs], setupArgs.length > 1 ? [] : undefined)}</Command>}
    </li>
  );
}

/** The agents on the service's machine. Only a key without limits may know them. */
export function Agents(): ReactNode {
  const agents = useRead<AgentList>(['agents'], ({ calls }) => calls.read(['v1', 'dashboard', 'agents']), {
    refetchInterval: 15_000,
  });
  return (
    <section className="stack" aria-label="Agents">
      <h2>Agents</h2>
      <Loaded query={agents}>
        {(all) =>
          all.length === 0 ? (
            <p className="muted">
              No agent is installed on the service’s machine. Those on other machines are not listed.
            </p>
          ) : (
            <ul className="rows">
              {all.map((agent) => (
                <AgentRow key={agent.name} agent={agent} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}
