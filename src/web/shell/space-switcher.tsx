import { Select } from '@mantine/core';
import { Layers } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { hasStatus } from '../service/connection.tsx';
import { useRead } from '../service/queries.ts';
import { useSpaceStatus } from '../status/use-space-status.ts';
import { DEFAULT_SPACE, useAddress } from './address.ts';

/** A name can be typed too: a space exists from its first write, and a key may not be allowed to list them. */
export function SpaceSwitcher({ onLeave }: { onLeave: () => void }): ReactNode {
  const { space, page, params, to } = useAddress();
  const [typed, setTyped] = useState('');
  const status = useRead(['status'], ({ client }) => client.status());
  // A key may be for other spaces than the default one, and the status lists only its own.
  const isShutOut = hasStatus(useSpaceStatus().error, 403) && !params.space;
  const own = isShutOut ? status.data?.spaces[0]?.space : undefined;
  useEffect(() => {
    if (own) navigate(to(page, { ...params, space: own }), { replace: true });
  }, [own, page, params, to]);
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
