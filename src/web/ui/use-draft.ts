import { useRef } from 'react';
import { useAddress } from '../shell/address.ts';

interface Draft {
  /** Call it with the form once it is mounted. Gives whether a draft was put back. */
  restore(form: HTMLFormElement): boolean;
  note(form: HTMLFormElement): void;
  drop(): void;
}

/** Kept in memory alone, so that text which was deleted since stays in no browser's storage. */
const drafts = new Map<string, [string, string][]>();

const valuesOf = (form: HTMLFormElement): [string, string][] =>
  Array.from(new FormData(form), ([name, value]) => [name, String(value)]);

/** Keeps what was typed when Back takes a dialog away. It returns when the same form opens with the same values. */
export function useDraft(title: string): Draft {
  const { space } = useAddress();
  const key = useRef('');
  return {
    restore(form): boolean {
      key.current ||= JSON.stringify([space, title, valuesOf(form)]);
      const draft = drafts.get(key.current);
      for (const [name, value] of draft ?? []) {
        const field = form.elements.namedItem(name) as HTMLInputElement;
        if (field.type === 'checkbox') field.checked = true;
        else field.value = value;
      }
      return draft !== undefined;
    },
    note: (form) => void drafts.set(key.current, valuesOf(form)),
    drop: () => void drafts.delete(key.current),
  };
}
