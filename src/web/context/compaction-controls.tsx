import { Button, Slider, Switch } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { FoldVertical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SettingChanges } from '../../context/settings.ts';
import { useWrite } from '../service/queries.ts';
import { Failure, Notice } from '../ui/failure.tsx';
import type { ContextSize } from './use-context-size.ts';

function whyNotNow({ status, window, tokens }: ContextSize): string | undefined {
  if (status.activity === 'responding') return 'A response is running. Compact when it has ended.';
  if (status.activity === 'awaiting-approval') return 'A tool call awaits its approval or its result.';
  if (tokens === 0) return 'There is nothing to compact yet.';
  return window ? undefined : 'The window is not known. Choose a model first.';
}

function effectOf({ status, isManaged }: ContextSize, action: 'compact' | 'undo'): string | undefined {
  if (status.agent) return "It takes effect with the agent's next request.";
  return !isManaged && action === 'compact'
    ? "A summary was written. The agent's own window is as full as before."
    : undefined;
}

export function CompactionControls({ id, size }: { id: string; size: ContextSize }): ReactNode {
  const { settings, compaction } = size.status;
  const [dragged, setDragged] = useState<number>();
  const save = useWrite(({ client }, changes: SettingChanges) => client.changeContextSettings(id, changes));
  const saveThreshold = useDebouncedCallback(
    (threshold: number) =>
      save.mutate({ threshold }, { onSettled: () => setDragged((now) => (now === threshold ? undefined : now)) }),
    { delay: 300, flushOnUnmount: true },
  );
  const act = useWrite(({ client }, action: 'compact' | 'undo') => {
    if (action === 'undo') return client.undoCompaction(id);
    return client.compact(id, size.isChosen ? { model: size.model ?? undefined } : {});
  });
  const autoCompact = (save.isPending ? save.variables.autoCompact : undefined) ?? settings.autoCompact;
  const threshold = dragged ?? settings.threshold;
  const isSafeguard = settings.mode === 'safeguard';
  const obstacle = whyNotNow(size);
  return (
    <div className="stack tight">
      <div className="row spread">
        <Switch
          label="Auto-compact"
          checked={autoCompact}
          onChange={(event) => save.mutate({ autoCompact: event.target.checked })}
        />
        <span className="muted small">{isSafeguard ? 'at the reserve (safeguard)' : `at ${threshold}%`}</span>
      </div>
      <Slider
        my={6}
        size="sm"
        min={5}
        max={95}
        label={null}
        thumbLabel="Auto-compact threshold"
        disabled={!autoCompact || isSafeguard}
        value={threshold}
        onChange={(value) => {
          setDragged(value);
          saveThreshold(value);
        }}
      />
      {size.status.setsDefaults && (
        <Notice tone="info">
          This session is empty, so a change here also becomes the default for new sessions in this space.
        </Notice>
      )}
      <div className="row">
        <Button
          flex={1}
          leftSection={<FoldVertical />}
          disabled={!!obstacle}
          loading={act.isPending}
          aria-describedby="compact-obstacle"
          onClick={() => act.mutate('compact')}
        >
          Compact now
        </Button>
        {compaction && (
          <Button variant="default" disabled={act.isPending} onClick={() => act.mutate('undo')}>
            Undo
          </Button>
        )}
      </div>
      <p id="compact-obstacle" className="small" role="status">
        {obstacle || (act.isSuccess && effectOf(size, act.variables))}
      </p>
      <Failure error={act.error ?? save.error} />
      {!size.isManaged && (
        <p className="muted small">
          These apply to requests made through Threadkeep. The agent that wrote this transcript keeps its own window.
        </p>
      )}
    </div>
  );
}
