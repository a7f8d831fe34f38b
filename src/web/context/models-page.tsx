import { Button, Table, TextInput } from '@mantine/core';
import { Plus, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ModelInfo } from '../../context/models/catalogue.ts';
import { useWrite } from '../service/queries.ts';
import { Failure } from '../ui/failure.tsx';
import { useTypedParam } from '../ui/filters.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { money, number } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { useModels } from './use-context-size.ts';

function AddModel({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <FormDialog
      title="Add a model"
      onClose={onClose}
      write={({ client }, { id = '', window, input, output }) => {
        const price = input || output ? { input: Number(input ?? 0), output: Number(output ?? 0) } : undefined;
        return client.putModel({ id, contextWindow: Number(window), price });
      }}
    >
      <TextInput name="id" label="Name" description="As requests and transcripts give it." required data-autofocus />
      <TextInput name="window" label="Window, in tokens" type="number" min={1} required />
      <TextInput name="input" label="Dollars for a million input tokens" type="number" min={0} step="any" />
      <TextInput name="output" label="Dollars for a million output tokens" type="number" min={0} step="any" />
    </FormDialog>
  );
}

export function ModelsPage(): ReactNode {
  const [typed, setTyped] = useTypedParam('q');
  const [isAdding, setAdding] = useState(false);
  const remove = useWrite(({ client }, id: string) => client.deleteModel(id));
  const matches = ({ id, provider }: ModelInfo): boolean =>
    `${provider} ${id}`.toLowerCase().includes(typed.trim().toLowerCase());
  const cellsOf = ({ id, provider, contextWindow, price, custom }: ModelInfo): ReactNode[] => [
    id,
    custom ? (
      <button key="remove" type="button" className="link" onClick={() => remove.mutate(id)}>
        Yours: remove
      </button>
    ) : (
      provider
    ),
    contextWindow ? number(contextWindow) : 'Unknown',
    ...(price ? [money(price.input, price.unit), money(price.output, price.unit)] : ['Unknown', 'Unknown']),
  ];
  return (
    <Page
      title="Models"
      lead="The windows that the context gauge goes by, and list prices for a million tokens."
      actions={
        <Button leftSection={<Plus />} onClick={() => setAdding(true)}>
          Add a model
        </Button>
      }
    >
      <TextInput
        aria-label="Filter the models"
        placeholder="Filter by name or provider"
        leftSection={<Search />}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Failure error={remove.error} />
      <Loaded query={useModels()}>
        {(models) => (
          <div className="card table">
            <Table
              data={{
                caption: models.some(matches) ? undefined : 'No model matches. You can add it.',
                head: ['Model', 'Provider', 'Window', 'Input', 'Output'],
                body: models.filter(matches).map(cellsOf),
              }}
            />
          </div>
        )}
      </Loaded>
      {isAdding && <AddModel onClose={() => setAdding(false)} />}
    </Page>
  );
}
