import { Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Checkpoint } from '../../features/checkpoints/schemas.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { useEdit } from '../ui/use-edit.tsx';

const TEMPLATE = '## Doing\n\n\n## Next\n\n\n## Constraints\n\n';

/** It edits the Markdown, so a checkpoint that came from a file keeps its own headings. */
export function CheckpointDialog({ checkpoint, onClose }: { checkpoint?: Checkpoint; onClose: () => void }): ReactNode {
  const edit = useEdit(checkpoint?.createdAt ?? '');
  return (
    <FormDialog
      title={checkpoint ? 'Edit the checkpoint' : 'New checkpoint'}
      onClose={onClose}
      write={({ client }, { name = '', markdown = '', project = null }) => {
        if (!checkpoint) return client.saveCheckpoint(name.trim(), { markdown, project, onlyIfNew: true });
        return edit.guard(
          (basedOn) =>
            client.saveCheckpoint(name, { markdown, project, sessionId: checkpoint.sessionId ?? undefined, basedOn }),
          () => client.getCheckpoint(name).then(({ markdown, createdAt }) => ({ text: markdown, savedAt: createdAt })),
        );
      }}
    >
      <TextInput
        name="name"
        label="Name"
        required
        readOnly={!!checkpoint}
        defaultValue={checkpoint?.name}
        data-autofocus
      />
      <Textarea
        name="markdown"
        label="State of the work"
        description="Markdown, under headings such as Doing, Next, Constraints, Open calls and Done."
        rows={14}
        required
        defaultValue={checkpoint?.markdown ?? TEMPLATE}
      />
      <TextInput name="project" label="Project" defaultValue={checkpoint?.project ?? ''} />
      {edit.newerVersion}
    </FormDialog>
  );
}
