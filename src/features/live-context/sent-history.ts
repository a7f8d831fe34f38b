import type { FormatName } from '../../context/formats/format.ts';
import { formats } from '../../context/formats/formats.ts';
import { type History, readHistoryInSlices } from '../../context/history.ts';
import { counterFor } from '../../context/tokens/counter-for.ts';

export interface SentMessages {
  format: FormatName;
  model?: string;
  messages: unknown[];
}

/** The proxy needs a request's history twice: to tell its session, and to fit it. */
const histories = new WeakMap<unknown[], History>();

export async function sentHistory({ format, model, messages }: SentMessages): Promise<History> {
  const counter = await counterFor(format, model);
  const known = histories.get(messages);
  const history =
    known?.counter.name === counter.name
      ? known
      : await readHistoryInSlices({ format: formats[format], counter }, messages);
  histories.set(messages, history);
  return history;
}
