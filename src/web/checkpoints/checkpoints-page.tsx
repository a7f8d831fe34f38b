import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useList } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { List } from '../ui/loaded.tsx';
import { Empty, Page } from '../ui/page.tsx';
import { CheckpointDialog } from './checkpoint-dialog.tsx';
import { CheckpointRow } from './checkpoint-row.tsx';

export function CheckpointsPage(): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const checkpoints = useList('checkpoints', null, ({ client }, cursor) => client.listCheckpoints({ cursor }));
  const empty = (
    <Empty title="No checkpoints yet">
      Write down what you are doing and what comes next, or ask your agent to. Threadkeep also makes one before it
      compacts a conversation.
    </Empty>
  );
  return (
    <Page
      title="Checkpoints"
      lead="Where a piece of work stands, so that an agent can carry on after a restart."
      actions={
        <IfWritable>
          <Button leftSection={<Plus />} onClick={() => setAdding(true)}>
            New checkpoint
          </Button>
        </IfWritable>
      }
    >
      <List query={checkpoints} empty={empty}>
        {(each, index) => <CheckpointRow key={each.name} checkpoint={each} isOpen={index === 0} />}
      </List>
      {isAdding && <CheckpointDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
