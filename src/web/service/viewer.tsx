import { useQuery } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useEffect } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Viewer } from '../../features/dashboard/schemas.ts';
import { useAddress } from '../shell/address.ts';
import { Loaded } from '../ui/loaded.tsx';
import { useService } from './connection.tsx';

const ViewerContext = createContext<Viewer>({ spaces: null, readOnly: false });

/** What the key in use may do. */
export function useViewer(): Viewer {
  return use(ViewerContext);
}

/** Hides controls that a read-only key could only fail with. */
export function IfWritable({ children, otherwise }: { children: ReactNode; otherwise?: ReactNode }): ReactNode {
  return useViewer().readOnly ? otherwise : children;
}

/** Learns the key's limits before any page asks for data, and opens the key's own space if the address names none. */
export function ViewerProvider({ children }: { children: ReactNode }): ReactNode {
  const [{ calls }, { page, space, params, to }] = [useService(), useAddress()];
  const viewer = useQuery({
    queryKey: [null, 'viewer'],
    queryFn: () => calls.read<Viewer>(['v1', 'dashboard', 'viewer']),
    staleTime: Infinity,
  });
  const spaces = viewer.data?.spaces;
  const own = !params.space && spaces && !spaces.includes(space) ? spaces[0] : undefined;
  useEffect(() => {
    if (own) navigate(to(page, { ...params, space: own }), { replace: true });
  }, [own, page, params, to]);
  return <Loaded query={viewer}>{(data) => !own && <ViewerContext value={data}>{children}</ViewerContext>}</Loaded>;
}
