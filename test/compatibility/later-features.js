// What a program of version 0.2.0 can store beyond `every-feature.js`. Add to it, but change nothing.

const project = '/projects/bakery';
const said = (id, role, content) => ({ id, role, content, createdAt: '2026-03-02T09:00:00Z' });

/** `client` is for a space of its own. `otherExport` is another space's export, whose deletions move here. */
export async function fillLater(client, otherExport) {
  const edit = {
    type: 'tool-call',
    toolCallId: 'c1',
    toolName: 'Write',
    input: { file_path: `${project}/oven.ts`, content: 'heat(230)' },
  };
  const messages = [
    said('m1', 'user', 'Set the oven for sourdough. Never change a recipe without asking. Always weigh the flour.'),
    said('m2', 'assistant', [edit]),
    said('m3', 'tool', [{ type: 'tool-result', toolCallId: 'c1', output: 'Written.' }]),
    said('m4', 'assistant', 'The sourdough oven heats to 230 degrees, because the crust stays pale below that.'),
  ];
  await client.putSession('oven', { project, messages }, { wait: true });
  await client.linkFolders({ links: [{ folder: '/projects/bakery-old', partOf: project }] });
  const { rules } = await client.listRules();
  await client.acceptRule(rules.find(({ text }) => text.includes('recipe')).id);
  await client.dismissRule(rules.find(({ text }) => text.includes('flour')).id);
  await client.resume({ project, forSession: 'next' });
  await client.remind({ prompt: 'Why does the sourdough oven heat to 230 degrees?', project, sessionId: 'next' });
  await client.putSession('next', { project, messages: [said('n1', 'user', 'Good morning.')] });
  const lines = otherExport.split('\n').filter((line) => /^\{"type":"(threadkeep-export|deletion|end)"/.test(line));
  await client.importFile(lines.join('\n'));
  await client.resumeIndexing({ wait: true });
}

export async function readLater(client) {
  const rules = [];
  for (const status of ['accepted', 'dismissed']) rules.push(...(await client.listRules({ status })).rules);
  return {
    rules,
    repositories: (await client.listRepositories()).repositories,
    deletions: (await client.listDeletions()).deletions,
    history: await client.fileHistory({ path: 'oven.ts' }),
  };
}
