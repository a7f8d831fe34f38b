import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { OpenAPIHono } from '@hono/zod-openapi';
import { type AgentList, agentListSchema } from '../features/dashboard/schemas.ts';
import { defineRoute } from '../http/define-route.ts';
import { gives } from '../http/route-parts.ts';
import type { Settings } from '../store/settings.ts';
import { userFolders } from '../transcripts/readers/usual-folders.ts';

const route = defineRoute({
  method: 'get',
  hide: true,
  path: '/v1/dashboard/agents',
  access: 'unlimited',
  onReadOnlyNode: false,
  ...gives(agentListSchema, "The agents that are installed on the service's machine."),
});

/** The same check as `doctor`'s. `ownHost` is the host by which the service was asked. */
async function listAgents({ data }: Settings, ownHost: string): Promise<AgentList> {
  const [{ knownAgents }, { checkAgent }] = await Promise.all([
    import('../agents/known-agents.ts'),
    import('../agents/check-agent.ts'),
  ]);
  const folders = userFolders(process.env, homedir());
  return knownAgents
    .filter((agent) => agent.traces(folders).some(existsSync))
    .map((agent) => {
      const check = checkAgent(agent, folders);
      const option = (name: string): string | undefined =>
        check.setupArgs.find((_, at) => check.setupArgs[at - 1] === name);
      const isHere = option('--data') === data || URL.parse(option('--url') ?? '')?.host === ownHost;
      return { ...check, space: isHere ? (option('--space') ?? 'default') : null };
    });
}

export function addAgentsRoute(router: OpenAPIHono, settings: Settings): void {
  router.openapi(route, async (c) => c.json(await listAgents(settings, c.req.header('host') ?? ''), 200));
}
