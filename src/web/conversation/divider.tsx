import { FoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../shell/address.ts';
import { count } from '../ui/format.ts';

export function Divider({ summaryId, covered }: { summaryId: string; covered: number }): ReactNode {
  const { change } = useAddress();
  return (
    <div className="divider">
      <button type="button" onClick={() => change({ summary: summaryId })}>
        <FoldVertical />
        <b>Conversation compacted</b>
        {covered > 0 && <span className="muted">{count(covered, 'message')}</span>}
      </button>
    </div>
  );
}
