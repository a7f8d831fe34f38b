import { Select } from '@mantine/core';
import { Layers } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useRead } from '../service/queries.ts';
import { useViewer } from '../service/viewer.tsx';
import { DEFAULT_SPACE, useAddress } from './address.ts';

/** Pages about one thing, which another space does not have. */
const DETAIL_PAGES = ['session', 'audit', 'project'];

/** A name can be typed too, since a space exists only from its first write. */
export function SpaceSwitcher({ onLeave }: { onLeave: () => void }): ReactNode {
  const [{ space, page, to }, { spaces: allowed }] = [useAddress(), useViewer()];
  const [typed, setTyped] = useState('');
  const status = useRead(['status'], ({ client }) => client.status());
  const known = new Set([
    space,
    ...(allowed ?? [DEFAULT_SPACE, ...(status.data?.spaces.map((each) => each.space) ?? [])]),
  ]);
  const name = typed.trim();

  function open(chosen: string): void {
    navigate(to(DETAIL_PAGES.includes(page) ? `${page}s` : page, { space: chosen }));
    onLeave();
  }

  return (
    <Select
      label="Space"
      classNames={{ label: 'eyebrow' }}
      leftSection={<Layers />}
      searchable
      maxLength={128}
      allowDeselect={false}
      data={[...[...known].sort(), ...(name && !known.has(name) ? [name] : [])]}
      value={space}
      renderOption={({ option }) => (known.has(option.value) ? option.label : `Open “${option.label}”`)}
      onSearchChange={setTyped}
      onFocus={(event) => event.target.select()}
      onDropdownOpen={() => status.refetch()}
      onKeyDown={({ key, currentTarget: input, nativeEvent }) => {
        // With an option chosen by the arrow keys, Enter is the list's.
        if (key !== 'Enter' || nativeEvent.isComposing || document.querySelector('[data-combobox-selected]')) return;
        if (name && name !== space) open(name);
        input.blur();
      }}
      onChange={(chosen) => chosen && open(chosen)}
    />
  );
}
