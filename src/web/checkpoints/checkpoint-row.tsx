import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Checkpoint } from '../../features/checkpoints/schemas.ts';
import { useList, useRead } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { LongText } from '../text/long-text.tsx';
import { Command } from '../ui/command.tsx';
import { Fold } from '../ui/fold.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { moment, projectName } from '../ui/format.ts';
import { List, Loaded } from '../ui/loaded.tsx';
import { CheckpointDialog } from './checkpoint-dialog.tsx';

function Versions({ name }: { name: string }): ReactNode {
  const versions = useList('checkpoints', { name }, ({ client }, cursor) =>
    client.getCheckpointHistory(name, { cursor }),
  );
  return (
    <List query={versions} empty={null}>
      {({ createdAt, markdown }, index) => (
        <li key={index}>
          <Fold label={moment(createdAt)}>
            <LongText text={markdown} />
          </Fold>
        </li>
      )}
    </List>
  );
}

function Brief({ name }: { name: string }): ReactNode {
  const brief = useRead(['brief', name], ({ client }) => client.resume({ name }));
  return <Loaded query={brief}>{({ text }) => <Command>{text}</Command>}</Loaded>;
}

export function CheckpointRow({ checkpoint, isOpen }: { checkpoint: Checkpoint; isOpen: boolean }): ReactNode {
  const { name, markdown, project, sessionId, messageId, automatic, createdAt } = checkpoint;
  const { to } = useAddress();
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const close = (): void => setDialog(undefined);
  return (
    <li className="stack tight">
      <div className="row spread">
        <b className="title">{name}</b>
        <IfWritable>
          <div className="row actions">
            <Button size="compact-xs" variant="subtle" onClick={() => setDialog('edit')}>
              Edit
            </Button>
            <Button size="compact-xs" variant="subtle" onClick={() => setDialog('delete')}>
              Delete
            </Button>
          </div>
        </IfWritable>
      </div>
      <div className="meta">
        {automatic && <span className="tag">Made before a compaction</span>}
        <time dateTime={createdAt}>{moment(createdAt)}</time>
        {project && <span title={project}>{projectName(project)}</span>}
        {sessionId && <Link href={to('session', { id: sessionId, message: messageId ?? undefined })}>Session</Link>}
      </div>
      <div>
        <Fold label="State of the work" open={isOpen}>
          <LongText text={markdown} />
        </Fold>
        <Fold label="What a resuming agent is told">
          <Brief name={name} />
        </Fold>
        <Fold label="Versions">
          <Versions name={name} />
        </Fold>
      </div>
      {dialog === 'edit' && <CheckpointDialog checkpoint={checkpoint} onClose={close} />}
      {dialog === 'delete' && (
        <FormDialog
          title="Delete this checkpoint?"
          action="Delete"
          isDestructive
          onClose={close}
          write={({ client }) => client.deleteCheckpoint(name)}
        >
          <p>Every version of “{name}” is erased.</p>
        </FormDialog>
      )}
    </li>
  );
}
