import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ModelInfo } from '../../context/models/catalogue.ts';
import { FormDialog, type FormValues } from '../ui/form-dialog.tsx';

/** The form has two of a price's rates. The others stay as they were. */
function priceOf(values: FormValues, before: ModelInfo['price'] | undefined): ModelInfo['price'] | undefined {
  const [input, output] = [values['price.input'], values['price.output']];
  if (!input && !output) return undefined;
  const rates = { input: Number(input ?? before?.input ?? 0), output: Number(output ?? before?.output ?? 0) };
  return { unit: 'USD', ...before, ...rates };
}

/** Adds a model, or edits one of the user's. */
export function ModelDialog({
  model,
  own,
  onClose,
}: {
  model?: ModelInfo;
  own: ModelInfo[];
  onClose: () => void;
}): ReactNode {
  const unit = (model?.price?.unit ?? 'USD').replace(/^USD$/, 'Dollars');
  const rate = { type: 'number', min: 0, step: 'any' } as const;
  return (
    <FormDialog
      title={model ? 'Edit the model' : 'Add a model'}
      onClose={onClose}
      write={({ client }, values) => {
        const id = values.id?.trim() ?? '';
        const price = priceOf(values, own.find((each) => each.id.toLowerCase() === id.toLowerCase())?.price);
        // Only someone who saw the price can mean to remove it.
        return client.putModel({
          id,
          contextWindow: Number(values.contextWindow),
          price: model ? (price ?? null) : price,
        });
      }}
    >
      <TextInput
        name="id"
        label="Name"
        description="As requests and transcripts give it."
        required
        readOnly={!!model}
        defaultValue={model?.id}
        data-autofocus
      />
      <TextInput
        name="contextWindow"
        label="Window, in tokens"
        type="number"
        min={1}
        required
        defaultValue={model?.contextWindow ?? undefined}
      />
      <TextInput
        name="price.input"
        label={`${unit} for a million input tokens`}
        {...rate}
        defaultValue={model?.price?.input}
      />
      <TextInput
        name="price.output"
        label={`${unit} for a million output tokens`}
        {...rate}
        defaultValue={model?.price?.output}
      />
    </FormDialog>
  );
}
