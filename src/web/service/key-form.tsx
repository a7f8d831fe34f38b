import { Button, PasswordInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';

export function KeyForm({ wasRefused, onSubmit }: { wasRefused: boolean; onSubmit: (key: string) => void }): ReactNode {
  const [key, setKey] = useState('');
  const isSendable = /^[ -~]*$/.test(key.trim());
  return (
    <form
      className="key-form card stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (isSendable) onSubmit(key.trim());
      }}
    >
      <img src="icon.svg" alt="" width={36} height={36} />
      <h1>This memory is locked</h1>
      <PasswordInput
        label="API key"
        description="One from “threadkeep key create”, or the service’s THREADKEEP_API_KEY. It is kept until you close this tab."
        error={
          isSendable ? wasRefused && !key && 'The service refused that key.' : 'A key holds only ASCII characters.'
        }
        autoFocus
        required
        value={key}
        onChange={(event) => setKey(event.target.value)}
      />
      <Button type="submit">Unlock</Button>
    </form>
  );
}
