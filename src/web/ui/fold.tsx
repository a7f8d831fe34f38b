import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface FoldProps {
  label: ReactNode;
  /** Until the reader opens or closes it. */
  open?: boolean;
  children: ReactNode;
}

/** What is folded away is not rendered. */
export function Fold({ label, open = false, children }: FoldProps): ReactNode {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? open;
  return (
    <div className="fold">
      <button type="button" aria-expanded={isOpen} onClick={() => choose(!isOpen)}>
        <ChevronRight className="chevron" />
        {label}
      </button>
      {isOpen && <div className="fold-body">{children}</div>}
    </div>
  );
}
