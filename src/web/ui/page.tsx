import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';

interface HeadingProps {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
}

export function Heading({ title, lead, actions }: HeadingProps): ReactNode {
  useDocumentTitle(`${title} · Threadkeep`);
  return (
    <header className="heading">
      <div>
        <h1 title={title}>{title}</h1>
        {lead && <div className="muted">{lead}</div>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </header>
  );
}

export function Page({ children, ...heading }: HeadingProps & { children: ReactNode }): ReactNode {
  return (
    <div className="page stack">
      <Heading {...heading} />
      {children}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty stack">
      <h2>{title}</h2>
      <div className="muted stack">{children}</div>
    </div>
  );
}
