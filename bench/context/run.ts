import { formatNames } from '../../dist/context/formats/format.js';
import { printProgress } from '../print.ts';
import { type Conversation, readConversations } from './conversations.ts';
import { heldOut } from './held-out-constraints.ts';
import { type Planted, plant } from './plant.ts';
import { providerSteps } from './provider-list.ts';
import { type Replay, replay, type Sent } from './replay.ts';
import { printReport } from './report.ts';
import { holds, type NamedPath, namedPaths } from './survival.ts';
import { tuning } from './tuning-constraints.ts';

export interface Outcome extends Omit<Sent, 'lists'> {
  /** Kept means in every list that was checked. */
  constraints: (Planted & { isKept: boolean })[];
  /** Kept means in the last list. */
  paths: (NamedPath & { isKept: boolean })[];
}

export interface Run extends Omit<Replay, 'threadkeep' | 'sliding'>, Omit<Conversation, 'messages'> {
  format: string;
  window: number;
  threadkeep: Outcome;
  sliding: Outcome;
}

const HALVES = { tuning, 'held-out': heldOut };
/** Of each half, in one replay. */
const PLANTED = 8;

/** Goes through each half in turn, so that every constraint is used about as often. */
function constraintsFor(run: number): Pick<Planted, 'text' | 'half'>[] {
  return Array.from({ length: PLANTED }, (_, index) =>
    Object.entries(HALVES).flatMap(([half, texts]) => {
      const text = index < texts.length ? texts[(run * PLANTED + index) % texts.length] : undefined;
      return text === undefined ? [] : { text, half };
    }),
  ).flat();
}

export async function runContext({ data, windows }: { data: string; windows: number[] }): Promise<Run[]> {
  const conversations = await readConversations(data);
  const runs: Run[] = [];
  for (const [round, window] of windows.entries()) {
    for (const [index, { messages: original, ...conversation }] of conversations.entries()) {
      const format = formatNames[(round + index) % formatNames.length] ?? 'openai';
      const { messages, planted } = plant(original, constraintsFor(runs.length));
      const steps = providerSteps(messages, format);
      const stepTexts = steps.map((step) => JSON.stringify(step));
      const replayed = await replay(steps, format, window);
      const paths = namedPaths(messages);
      const outcome = ({ lists, ...sent }: Sent): Outcome => ({
        ...sent,
        constraints: planted.map((constraint) => {
          // The fifth compaction may come before the constraint is said.
          const saidAt = stepTexts.findIndex((step) => holds(step, constraint.text));
          const after = lists.filter(({ end }) => end > saidAt);
          return { ...constraint, isKept: after.length > 0 && after.every(({ json }) => holds(json, constraint.text)) };
        }),
        paths: paths.map((named) => ({ ...named, isKept: holds(lists.at(-1)?.json ?? '', named.path) })),
      });
      runs.push({
        ...conversation,
        ...replayed,
        format,
        window,
        threadkeep: outcome(replayed.threadkeep),
        sliding: outcome(replayed.sliding),
      });
      printProgress(`${conversation.name}, ${format}, ${window}: ${replayed.compactions} compactions`);
    }
  }
  printReport(runs, Object.keys(HALVES));
  return runs;
}
