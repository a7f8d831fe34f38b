import { Button, Group, Modal } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import type { Service } from '../service/connection.tsx';
import { useWrite } from '../service/queries.ts';
import { Failure } from './failure.tsx';

export type FormValues = Record<string, string | undefined>;

interface FormDialogProps {
  title: string;
  action?: string;
  isDestructive?: boolean;
  /** Gets the named fields that are not blank. */
  write: (service: Service, values: FormValues) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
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
  const save = useWrite(write, onClose);
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return (
    <Modal opened title={title} onClose={onClose} closeOnClickOutside={false}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = [...new FormData(event.currentTarget)].filter(([, value]) => String(value).trim());
          save.mutate(Object.fromEntries(fields) as FormValues);
        }}
      >
        {children}
        <Failure error={save.error} />
        <Group justify="end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" color={isDestructive ? 'red.9' : undefined} loading={save.isPending}>
            {action}
          </Button>
        </Group>
      </form>
    </Modal>
  );
}
