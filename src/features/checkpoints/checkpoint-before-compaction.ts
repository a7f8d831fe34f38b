import { lastMessages } from '../../archive/messages.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { maskText } from '../../masking/mask-text.ts';
import type { Store } from '../../store/store.ts';
import { shorten } from '../../support/text.ts';
import { corrector } from '../facts/apply-corrections.ts';
import { standingFactsAt } from '../facts/standing-facts.ts';
import { addCheckpoint } from './queries.ts';
import type { Said, WorkState } from './work-state.ts';
import { writeMarkdown } from './write-markdown.ts';

const MOST = { items: 50, characters: 2000 };

/**
 * Notes where a session stands, under its id. Call it in a transaction, after the history is archived.
 * It joins that name's history, and never takes the place of a checkpoint that the agent saved.
 */
export function checkpointBeforeCompaction(store: Store, session: SessionRow, state: Omit<WorkState, 'remarks'>): void {
  const { key: sessionKey, spaceKey, project } = session;
  const correct = corrector(standingFactsAt(store, { spaceKey, sessionKeys: [sessionKey], project }).outdated);
  const texts = (said: Said[]): string[] =>
    [...new Set(said.flatMap(({ text, messageId }) => correct(text, messageId) ?? []))]
      .slice(0, MOST.items)
      .map((text) => shorten(store.settings.maskSecrets ? maskText(text) : text, MOST.characters));
  const markdown = writeMarkdown({
    doing: texts(state.doing).join('\n\n'),
    next: texts(state.next),
    constraints: texts(state.instructions.flat()),
    openCalls: texts(state.openCalls),
  });
  const afterKey = lastMessages(store.db, sessionKey, 1)[0]?.key ?? null;
  addCheckpoint(store.db, { spaceKey, name: session.id, sessionKey, afterKey, project, automatic: true, markdown });
}
