import { Checkbox, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Fact } from '../../features/facts/schemas.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { useEdit } from '../ui/use-edit.tsx';

export const FACT_KINDS = Object.keys({
  general: 0,
  instruction: 0,
  constraint: 0,
  decision: 0,
  preference: 0,
  character: 0,
  story: 0,
  voice: 0,
} satisfies Record<Fact['kind'], 0>);

function Fields({ fact }: { fact?: Fact }): ReactNode {
  return (
    <>
      <Textarea name="text" label="Fact" rows={3} required data-autofocus defaultValue={fact?.text} />
      <Textarea name="reason" label="Reason" rows={2} defaultValue={fact?.reason ?? ''} />
      <NativeSelect
        name="kind"
        label="Kind"
        description="Every compaction carries instructions and constraints. Other kinds need a pin."
        data={FACT_KINDS}
        defaultValue={fact?.kind}
      />
    </>
  );
}

export function NewFact({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <FormDialog
      title="New fact"
      onClose={onClose}
      write={({ client }, { text = '', reason, kind, project, pinned }) =>
        client.saveFact({
          text,
          reason,
          project,
          kind: kind as Fact['kind'],
          pinned: pinned ? true : undefined,
          onlyIfNew: true,
        })
      }
    >
      <Fields />
      <TextInput name="project" label="Project" description="A path or a name. Empty, it applies to the whole space." />
      <Checkbox name="pinned" label="Pin it" />
    </FormDialog>
  );
}

export function EditFact({ fact, onClose }: { fact: Fact; onClose: () => void }): ReactNode {
  const [opened] = useState(fact);
  const edit = useEdit(fact.createdAt);
  return (
    <FormDialog
      title="Edit the fact"
      onClose={onClose}
      write={async ({ client }, { text = '', reason = null, kind }) => {
        if (text.trim() !== opened.text || reason !== opened.reason) {
          await edit.guard(
            (basedOn) => client.correctFact(fact.id, { text, reason, basedOn }),
            () => client.getFact(fact.id).then(({ text, createdAt }) => ({ text, savedAt: createdAt })),
          );
        }
        if (kind !== opened.kind) await client.changeFact(fact.id, { kind: kind as Fact['kind'] });
      }}
    >
      <Fields fact={fact} />
      <p className="muted small">
        The old wording stays in its history.{' '}
        {fact.retiredAt ? 'The fact stays retired.' : 'It leads a search to the new one.'}
      </p>
      {edit.newerVersion}
    </FormDialog>
  );
}
