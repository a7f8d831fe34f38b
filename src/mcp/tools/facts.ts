import { z } from 'zod';
import type { WriteOptions } from '../../client/index.ts';
import { type Fact, factInputSchema } from '../../features/facts/schemas.ts';
import { idSchema } from '../../store/schemas.ts';
import { shorten } from '../../support/text.ts';
import { minuteOf, Page } from '../page.ts';
import { defineTool, type ToolContext, WRITES } from '../tool.ts';
import { findItem } from './find-item.ts';
import { projectInput, projectOf, sessionIdInput } from './inputs.ts';

/** A search that follows at once should find the fact, but a long import must not hold up the reply. */
const SEARCHABLE_MS = 2000;
const { text, reason, kind, pinned } = factInputSchema.shape;

async function confirm(fact: Fact, { client }: ToolContext): Promise<string> {
  const waiting: WriteOptions = { wait: true, signal: AbortSignal.timeout(SEARCHABLE_MS) };
  await client.resumeIndexing(waiting).catch(() => {});
  const { id, kind, scope, project, createdAt, text, outdates } = fact;
  const page = new Page(100);
  const about = { id, from: 'fact', kind, scope, project: project ? shorten(project, 200) : undefined };
  const replaces = outdates.at(-1)?.quote;
  page.add({ ...about, time: minuteOf(createdAt), text, replaces: replaces && shorten(replaces, 300) }, 300);
  return `${fact.retiredAt ? 'Retired' : 'Saved'}.\n${page.show()}`;
}

export const remember = defineTool({
  name: 'memory_remember',
  title: 'Remember a fact',
  description:
    "Keep something word for word for later sessions: a rule or preference that the user stated, or a decision with its reason. Write it so that it stands alone, in the user's own words where you can. Not for progress (memory_checkpoint), nor for changing what is stored (memory_correct).",
  input: z.strictObject({
    text,
    kind: kind.describe('An instruction or a constraint is carried into every brief. Absent: general.'),
    reason: reason.describe('Why it holds.'),
    pinned: pinned.describe('Carry it into every brief whatever its kind.'),
    project: projectInput.describe('The project that it applies to. Absent: yours.'),
    everywhere: z.boolean().optional().describe('It applies in every project.'),
  }),
  annotations: { ...WRITES, idempotentHint: true },
  async run({ everywhere, project: given, ...fact }, context) {
    if (everywhere && given) throw new Error('Give either project or everywhere, not both.');
    const project = everywhere ? undefined : (projectOf(given, context.project) ?? context.project);
    return confirm(await context.client.saveFact({ ...fact, project }, { signal: context.signal }), context);
  },
});

export const correct = defineTool({
  name: 'memory_correct',
  title: 'Correct a memory',
  description:
    'Correct a fact, message or summary that is wrong or no longer holds, by its id from memory_search. Searches and briefs then give the correction first and mark the old words as outdated. Nothing is erased.',
  input: z.strictObject({
    id: idSchema.describe('The id of the fact, message or summary.'),
    sessionId: sessionIdInput.describe('Its session. Only a fact needs none.'),
    text: text.optional().describe('What is true instead, as a sentence that stands alone.'),
    quote: text.optional().describe('Of a message or summary: the exact words that no longer hold.'),
    reason: reason.describe('Why it changed.'),
    retire: z.boolean().optional().describe('In place of text: the fact no longer holds, and nothing replaces it.'),
  }),
  annotations: { ...WRITES, idempotentHint: true },
  async run({ id, sessionId, text, quote, reason, retire }, context) {
    const { client, signal } = context;
    if (Boolean(retire) === (text !== undefined)) throw new Error('Give either text, or retire: true.');
    const item = await findItem(id, sessionId, context);
    if (item.kind === 'fact') {
      const corrected = text ? await client.correctFact(id, { text, reason }, { signal }) : undefined;
      // The text is what holds now, also of a fact that was retired.
      const isDone = corrected?.retiredAt === null;
      return confirm(isDone ? corrected : await client.changeFact(id, { retired: !text }, { signal }), context);
    }
    if (!text)
      throw new Error(`Only a fact can be retired. For this ${item.kind}, give the text that is true instead.`);
    const corrects = {
      sessionId: item.sessionId,
      [item.kind === 'summary' ? 'summaryId' : 'messageId']: item.id,
      quote,
    };
    // The agent is in a later session than the one it corrects, so a correction scoped to that one would not reach it.
    const { project } = await client.getSession(item.sessionId, { limit: 1, signal });
    const scope = project ? 'project' : 'space';
    return confirm(await client.saveFact({ text, reason, corrects, scope }, { signal }), context);
  },
});
