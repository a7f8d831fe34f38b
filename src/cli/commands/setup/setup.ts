import { messageOf, Problem } from '../../../support/problem.ts';
import type { AgentFlags } from '../../service/agent-flags.ts';
import { commandLine } from '../../terminal/command-line.ts';
import { confirm } from '../../terminal/confirm.ts';
import { fail, tell } from '../../terminal/output.ts';
import { type Agent, knownAgents } from './agents.ts';
import { type Change, planChange, writeChange } from './config-file.ts';
import { launchesFor } from './launch.ts';
import { showChange } from './show-change.ts';

interface SetupFlags extends AgentFlags {
  dryRun?: boolean;
  yes?: boolean;
  undo?: boolean;
  hooks: boolean;
}

function choose(agents: Agent[], words: string[]): Agent[] {
  const names = agents.map(({ name }) => name).join(', ');
  const chosen = words.map((word) => {
    // "claude" and "Gemini" will do.
    const agent = agents.find(({ name }) => `${name}-`.startsWith(`${word.toLowerCase()}-`));
    if (!agent) throw new Problem(422, `Set-up does not know "${word}". Choose from ${names}.`);
    return agent;
  });
  const found = agents.filter((agent) => (words.length > 0 ? chosen.includes(agent) : agent.isInstalled));
  if (found.length === 0) throw new Problem(404, `Found no agent's folder. To set one up anyway, name it: ${names}.`);
  return found;
}

/** All of an agent's files are read before any is written, so that one bad file does not leave it half connected. */
function withChanges(agent: Agent, use: (changes: Change[]) => void): void {
  try {
    use(agent.edits.flatMap((edit) => planChange(edit) ?? []));
  } catch (error) {
    fail(`Cannot change ${agent.title}. ${messageOf(error)}`);
  }
}

export async function setup(names: string[], flags: SetupFlags): Promise<void> {
  const pending: Agent[] = [];
  for (const agent of choose(knownAgents(flags.undo ? undefined : launchesFor(flags), flags), names)) {
    withChanges(agent, (changes) => {
      changes.forEach(showChange);
      if (changes.length > 0) pending.push(agent);
      else tell(`${agent.title} ${flags.undo ? 'has nothing of ours' : 'is already connected'}.`);
    });
  }
  if (pending.length === 0) return;
  if (flags.dryRun || !(flags.yes || (await confirm('Make this change?')))) return tell('Nothing was changed.');
  for (const agent of pending) {
    // Planned anew: a running agent may have written to its files while the question was open.
    withChanges(agent, (changes) => {
      changes.forEach(writeChange);
      tell(`${agent.title} is ${flags.undo ? 'disconnected' : 'connected'} from its next start.`);
    });
  }
  if (!flags.undo) tell(`To bring in earlier sessions: ${commandLine('import', flags)}`);
}
