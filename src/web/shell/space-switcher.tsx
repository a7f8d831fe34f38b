import { Select } from '@mantine/core';
import { Layers } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useRead } from '../service/queries.ts';
import { DEFAULT_SPACE, useAddress } from './address.ts';

/** A name can be typed too: a space exists from its first write, and a key may not be allowed to list them. */
export function SpaceSwitcher({ onLeave }: { onLeave: () => void }): ReactNode {
  const { space, page, to } = useAddress();
  const [typed, setTyped] = useState('');
  const status = useRead(['status'], ({ client }) => client.status());
  const known = new Set([space, DEFAULT_SPACE, ...(status.data?.spaces.map((each) => each.space) ?? [])]);
  const other = typed.trim();
  const options = [...known].sort().map((name) => ({ value: name, label: name }));
  if (other && !known.has(other)) options.push({ value: other, label: other });
  return (
    <Select
      label="Space"
      classNames={{ label: 'eyebrow' }}
      leftSection={<Layers />}
      searchable
      maxLength={128}
      allowDeselect={false}
      data={options}
      value={space}
      renderOption={({ option }) => (known.has(option.value) ? option.label : `Open “${option.label}”`)}
      onSearchChange={setTyped}
      onFocus={(event) => event.target.select()}
      onDropdownOpen={() => status.refetch()}
      onChange={(name) => {
        navigate(to(page === 'session' || page === 'audit' ? `${page}s` : page, { space: name ?? undefined }));
        onLeave();
      }}
    />
  );
}
