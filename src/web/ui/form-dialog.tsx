import { Button, Group, Modal } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Service } from '../service/connection.tsx';
import { useWrite } from '../service/queries.ts';
import { Failure } from './failure.tsx';
import { nameFields } from './name-fields.ts';
import { useDraft } from './use-draft.ts';

export type FormValues = Record<string, string | undefined>;

interface FormDialogProps {
  title: string;
  action?: string;
  isDestructive?: boolean;
  /** Gets the fields that are not blank. Name them as the API does, so that its errors can use their labels. */
  write: (service: Service, values: FormValues) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

function withLabels(error: Error, form: HTMLFormElement | null): Error {
  const labelOf = (path: string): string | undefined =>
    (form?.elements.namedItem(path) as HTMLInputElement | null)?.labels?.[0]?.textContent?.replace(/\s*\*$/, '');
  const message = nameFields(error.message, labelOf);
  return message === error.message ? error : new Error(message);
}

/** A form that makes one write. It stays open with the error if that fails. Mount it to open it. */
export function FormDialog({
  title,
  action = 'Save',
  isDestructive,
  write,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  const draft = useDraft(title);
  function close(): void {
    draft.drop();
    onClose();
  }
  const save = useWrite(write, close);
  const form = useRef<HTMLFormElement>(null);
  const [isEdited, setEdited] = useState(false);
  const [isLeaving, setLeaving] = useState(false);
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  useWindowEvent('beforeunload', (event) => isEdited && event.preventDefault());
  return (
    <Modal opened title={title} onClose={isEdited ? () => setLeaving(!isLeaving) : close} closeOnClickOutside={false}>
      <form
        ref={(element) => {
          if (!element || element === form.current) return;
          form.current = element;
          if (draft.restore(element)) setEdited(true);
        }}
        className="stack"
        onInput={(event) => {
          draft.note(event.currentTarget);
          setEdited(true);
          setLeaving(false);
        }}
        onSubmit={(event) => {
          event.preventDefault();
          const fields = [...new FormData(event.currentTarget)].filter(([, value]) => String(value).trim());
          save.mutate(Object.fromEntries(fields) as FormValues);
        }}
      >
        {children}
        <Failure error={save.error && withLabels(save.error, form.current)} />
        <Group justify="end" gap="xs">
          {isLeaving && <span role="status">What you typed is not saved yet.</span>}
          <Button variant="default" onClick={close}>
            {isLeaving ? 'Discard' : 'Cancel'}
          </Button>
          <Button type="submit" color={isDestructive ? 'red.9' : undefined} loading={save.isPending}>
            {action}
          </Button>
        </Group>
      </form>
    </Modal>
  );
}
