import { keepPreviousData, type UseQueryResult } from '@tanstack/react-query';
import type { ContextStatus, Session } from '../../client/index.ts';
import type { ModelInfo } from '../../context/models/catalogue.ts';
import type { TokenHistory } from '../../features/dashboard/schemas.ts';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';

export interface ContextSize {
  status: ContextStatus;
  history: TokenHistory;
  /** Threadkeep prepares this session's requests. Otherwise it knows only the transcript. */
  isManaged: boolean;
  model: string | null;
  /** The reader chose the model. */
  isChosen: boolean;
  tokens: number;
  window: number | null;
  percent: number | null;
  parts: { name: string; label: string; tokens: number }[];
}

const PARTS = {
  system: 'System prompt',
  injected: 'Injected files',
  tools: 'Tool schemas',
  unlogged: 'System prompt, tools and the rest',
  summary: 'Summary',
  history: 'Messages',
  toolResults: 'Tool results',
  reminders: 'Reminders',
};

export function useModels(enabled = true): UseQueryResult<ModelInfo[]> {
  return useRead(['models'], async ({ client }) => (await client.listModels({ limit: 5000 })).models, { enabled });
}

export function useContextSize(
  { id, source }: Session,
  version: unknown,
): { data: ContextSize | undefined; error: Error | null; refetch: () => unknown } {
  const { model: chosenId } = useAddress().params;
  const chosen = useModels(!!chosenId).data?.find((model) => model.id === chosenId);
  const context = useRead(['context', id], ({ client }) => client.getContext(id), { refetchInterval: 5000 });
  const counted = useRead<TokenHistory>(
    ['tokens', id, version],
    ({ calls }) => calls.read(calls.session(id, 'dashboard', 'tokens')),
    { placeholderData: keepPreviousData },
  );
  const state = { error: context.error ?? counted.error, refetch: () => [context.refetch(), counted.refetch()] };
  const [status, history] = [context.data, counted.data];
  if (!status || !history) return { ...state, data: undefined };
  // An imported log's agent keeps its own window, whatever "Compact now" left.
  const usage = source === 'api' || status.isManaged ? status.usage : null;
  const own = status.isManaged ? { model: status.model, window: usage?.window } : history;
  const { tokens, breakdown } = usage ?? history;
  const window = chosen?.contextWindow ?? own.window ?? history.window;
  const sizes: Record<string, number | undefined> = breakdown;
  return {
    ...state,
    data: {
      ...{ status, history, tokens, window, isManaged: source === 'api' || !!status.isManaged, isChosen: !!chosen },
      model: chosen?.id ?? own.model ?? history.model,
      percent: window && Math.round((tokens / window) * 100),
      parts: Object.entries(PARTS).flatMap(([name, label]) =>
        sizes[name] ? { name, label, tokens: sizes[name] } : [],
      ),
    },
  };
}
