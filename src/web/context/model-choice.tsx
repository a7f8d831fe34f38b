import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAddress } from '../shell/address.ts';
import { roughly } from '../ui/format.ts';
import { type ContextSize, useModels } from './use-context-size.ts';

/** The model whose window the gauge and "Compact now" go by. */
export function ModelChoice({ size: { model, window, isChosen } }: { size: ContextSize }): ReactNode {
  const { change } = useAddress();
  const models = useModels();
  const windows = new Map(
    models.data?.flatMap(({ id, contextWindow }) => (contextWindow ? [[id, contextWindow]] : [])),
  );
  if (model && window) windows.set(model, window);
  return (
    <Select
      size="xs"
      label="Model"
      placeholder={model ? `The window of ${model} is not known` : 'The transcript names none'}
      nothingFoundMessage="Not in the list. Add it under Models."
      error={models.error?.message}
      searchable
      limit={60}
      clearable={isChosen}
      clearButtonProps={{ 'aria-label': 'Go back to the session’s model' }}
      data={[...windows.keys()]}
      value={window ? model : null}
      onFocus={(event) => event.target.select()}
      onChange={(id) => change({ model: id ?? undefined }, { replace: true })}
      renderOption={({ option }) => (
        <span className="row spread option">
          <span>{option.label}</span>
          <span className="muted">{roughly(windows.get(option.value) ?? 0)}</span>
        </span>
      )}
    />
  );
}
