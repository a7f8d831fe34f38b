import { Switch } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { createContext, type ReactNode } from 'react';

/** Whether texts are shown without any Markdown formatting. */
export const AsWritten = createContext(false);

export function useAsWritten(): [boolean, (isOn: boolean) => void, unknown] {
  return useLocalStorage({ key: 'as-written', defaultValue: false, getInitialValueInEffect: false });
}

export function AsWrittenSwitch(): ReactNode {
  const [isOn, setOn] = useAsWritten();
  return <Switch size="xs" label="Plain text" checked={isOn} onChange={(event) => setOn(event.target.checked)} />;
}
