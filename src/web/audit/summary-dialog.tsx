import { Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Summary } from '../../client/index.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { useEdit } from '../ui/use-edit.tsx';

const versionOf = ({ text, correctedAt, createdAt }: Summary): { text: string; savedAt: string } => ({
  text,
  savedAt: correctedAt ?? createdAt,
});

export function SummaryDialog({
  sessionId,
  summary,
  onClose,
}: {
  sessionId: string;
  summary: Summary;
  onClose: () => void;
}): ReactNode {
  const edit = useEdit(versionOf(summary).savedAt);
  return (
    <FormDialog
      title="Edit the summary"
      onClose={onClose}
      write={({ client }, { text = '' }) =>
        edit.guard(
          (basedOn) => client.correctSummary(sessionId, summary.id, { text, basedOn }),
          () => client.getSummary(sessionId, summary.id).then(versionOf),
        )
      }
    >
      <Textarea
        name="text"
        label="The whole summary, as it should read"
        description="The earlier version and the originals are kept."
        rows={18}
        required
        data-autofocus
        defaultValue={summary.text}
      />
      {edit.newerVersion}
    </FormDialog>
  );
}
