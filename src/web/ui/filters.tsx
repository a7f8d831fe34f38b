import { Autocomplete, Select, type SelectProps, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { type ReactNode, useEffect, useState } from 'react';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';

// Each control is one parameter of the address.

interface FilterProps {
  name: string;
  label: string;
}

export function ChoiceFilter({
  name,
  label,
  data,
  disabled,
}: FilterProps & Pick<SelectProps, 'data' | 'disabled'>): ReactNode {
  const { params, change } = useAddress();
  return (
    <Select
      size="xs"
      label={label}
      placeholder="Any"
      clearable
      clearButtonProps={{ 'aria-label': `Clear ${label}` }}
      data={data}
      disabled={disabled}
      value={params[name] ?? null}
      onChange={(value) => change({ [name]: value ?? undefined })}
    />
  );
}

/** What is being typed, which reaches the address after a pause. */
export function useTypedParam(name: string): [string, (value: string) => void] {
  const { params, change } = useAddress();
  const given = params[name] ?? '';
  const [typed, setTyped] = useState(given);
  const publish = useDebouncedCallback((value: string) => change({ [name]: value }, { replace: true }), 250);
  useEffect(() => setTyped(given), [given]);
  return [
    typed,
    (value) => {
      setTyped(value);
      publish(value);
    },
  ];
}

export function TextFilter({
  name,
  label,
  type,
  placeholder = 'Any',
}: FilterProps & { type?: 'date'; placeholder?: string }): ReactNode {
  const [value, setValue] = useTypedParam(name);
  const onChange = (event: { target: HTMLInputElement }): void => setValue(event.target.value);
  return <TextInput size="xs" type={type} label={label} placeholder={placeholder} value={value} onChange={onChange} />;
}

export function ProjectFilter(): ReactNode {
  const [value, setValue] = useTypedParam('project');
  const recent = useRead(['projects'], async ({ client }) => {
    const { repositories } = await client.listRepositories();
    return [...new Set(repositories.flatMap(({ name, folders }) => [name, ...folders.map(({ path }) => path)]))];
  });
  return (
    <Autocomplete
      size="xs"
      label="Project"
      placeholder="Any"
      comboboxProps={{ width: 320, position: 'bottom-start' }}
      data={recent.data}
      value={value}
      onChange={setValue}
    />
  );
}
