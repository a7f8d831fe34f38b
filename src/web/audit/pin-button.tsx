import { Button } from '@mantine/core';
import { Check, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { FactInput } from '../../features/facts/schemas.ts';
import { useWrite } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Failure } from '../ui/failure.tsx';
import { useSessionFacts } from './use-session-facts.ts';

/** Saves the words as a fact that every later compaction and brief of the session carries. */
export function PinButton(fact: Pick<FactInput, 'text' | 'kind' | 'messageId'> & { sessionId: string }): ReactNode {
  const { to } = useAddress();
  const pin = useWrite(({ client }) => client.saveFact({ ...fact, pinned: true, scope: 'session' }));
  const saved = useSessionFacts(fact.sessionId).find(({ pinned, text }) => pinned && text === fact.text.trim());
  if (saved) {
    return (
      <Button
        component={Link}
        href={to('facts', { fact: saved.id })}
        size="xs"
        variant="subtle"
        leftSection={<Check />}
      >
        Pinned
      </Button>
    );
  }
  return (
    <IfWritable>
      <Button size="xs" variant="default" leftSection={<Pin />} loading={pin.isPending} onClick={() => pin.mutate()}>
        Pin
      </Button>
      <Failure error={pin.error} />
    </IfWritable>
  );
}
