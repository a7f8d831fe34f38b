import { Button, Table, TextInput } from '@mantine/core';
import { Plus, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ModelInfo } from '../../context/models/catalogue.ts';
import { useRead, useWrite } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Failure } from '../ui/failure.tsx';
import { useTypedParam } from '../ui/filters.tsx';
import { money, number } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { ModelDialog } from './model-dialog.tsx';
import { useModels } from './use-context-size.ts';

export function ModelsPage(): ReactNode {
  const [typed, setTyped] = useTypedParam('q');
  const [dialog, setDialog] = useState<{ model?: ModelInfo }>();
  const models = useModels();
  // The service also knows a model by its snapshots and aliases.
  const search = useAddress().params.q?.slice(0, 200);
  const named = useRead(['models', search], ({ client }) => client.listModels({ search }), { enabled: !!search });
  const remove = useWrite(({ client }, id: string) => client.deleteModel(id));
  const matches = ({ id, provider }: ModelInfo): boolean =>
    `${provider} ${id}`.toLowerCase().includes(typed.trim().toLowerCase());
  const shown = [
    ...new Map(
      [...(named.data?.models ?? []), ...(models.data?.filter(matches) ?? [])].map((model) => [model.id, model]),
    ).values(),
  ];
  const ownControls = (model: ModelInfo): ReactNode => (
    <IfWritable otherwise="Yours">
      Yours:{' '}
      <button type="button" className="link" onClick={() => setDialog({ model })}>
        edit
      </button>
      ,{' '}
      <button type="button" className="link" onClick={() => remove.mutate(model.id)}>
        remove
      </button>
    </IfWritable>
  );
  const cellsOf = (model: ModelInfo, { id, provider, contextWindow, price, custom } = model): ReactNode[] => [
    id,
    custom ? ownControls(model) : provider,
    contextWindow ? number(contextWindow) : 'Unknown',
    ...(price ? [money(price.input, price.unit), money(price.output, price.unit)] : ['Unknown', 'Unknown']),
  ];
  return (
    <Page
      title="Models"
      lead="The windows that the context gauge goes by, and list prices for a million tokens."
      actions={
        <IfWritable>
          <Button leftSection={<Plus />} onClick={() => setDialog({})}>
            Add a model
          </Button>
        </IfWritable>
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
      <Loaded query={models}>
        {() => (
          <div className="card table">
            <Table
              data={{
                caption:
                  shown.length > 0 || named.isFetching || typed !== (search ?? '')
                    ? undefined
                    : 'No model matches. You can add it.',
                head: ['Model', 'Provider', 'Window', 'Input', 'Output'],
                body: shown.map((model) => cellsOf(model)),
              }}
            />
          </div>
        )}
      </Loaded>
      {dialog && (
        <ModelDialog
          {...dialog}
          own={models.data?.filter(({ custom }) => custom) ?? []}
          onClose={() => setDialog(undefined)}
        />
      )}
    </Page>
  );
}
