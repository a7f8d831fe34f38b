import { useSessionStorage } from '@mantine/hooks';
import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useMemo, useState } from 'react';
import { type Calls, callsFor } from '../../client/calls.ts';
import { type Client, createClient, ThreadkeepError } from '../../client/index.ts';
import { useAddress } from '../shell/address.ts';
import { KeyForm } from './key-form.tsx';

export interface Service {
  client: Client;
  /** For the routes that only the dashboard uses. */
  calls: Calls;
  /** Absent when no key was given. */
  signOut?: () => void;
}

export const serviceUrl = new URL('..', location.href).href;

const ServiceContext = createContext<Service | undefined>(undefined);

export function useService(): Service {
  return use(ServiceContext) as Service;
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ThreadkeepError && error.status === status;
}

/** Gives its children the current space's client, and asks for the key when the service does. */
export function Connection({ children }: { children: ReactNode }): ReactNode {
  const { space } = useAddress();
  const [apiKey, setApiKey] = useSessionStorage({ key: 'key', defaultValue: '', getInitialValueInEffect: false });
  const [isLocked, setLocked] = useState(false);
  const [queries] = useState(() => {
    const onError = (error: unknown): void => setLocked((was) => was || hasStatus(error, 401));
    // A service on this machine answers though the browser is offline.
    const networkMode = 'always';
    return new QueryClient({
      queryCache: new QueryCache({ onError }),
      mutationCache: new MutationCache({ onError }),
      defaultOptions: { queries: { networkMode, retry: false }, mutations: { networkMode } },
    });
  });
  const service = useMemo(() => {
    const options = { url: serviceUrl, space, apiKey };
    function signOut(): void {
      sessionStorage.clear();
      location.replace('./');
    }
    return { client: createClient(options), calls: callsFor(options), signOut: apiKey ? signOut : undefined };
  }, [space, apiKey]);

  function unlock(key: string): void {
    queries.clear();
    setApiKey(key);
    setLocked(false);
  }

  if (isLocked) return <KeyForm wasRefused={apiKey !== ''} onSubmit={unlock} />;
  return (
    <QueryClientProvider client={queries}>
      <ServiceContext value={service}>{children}</ServiceContext>
    </QueryClientProvider>
  );
}
