import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outline } from '../../features/dashboard/schemas.ts';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { Fold } from '../ui/fold.tsx';
import { count } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { MessageView } from './message-view.tsx';
import type { Target } from './use-position.ts';

interface BranchProps {
  sessionId: string;
  branch: Outline['branches'][number];
  /** Given if it is one of the branch's messages. */
  target?: Target;
}

function BranchMessages({ sessionId: id, branch, target }: BranchProps): ReactNode {
  const { to } = useAddress();
  const messages = useRead(['branch', id, branch], async ({ client }) => {
    const found = [];
    const paging = { superseded: true, cursor: branch.cursor ?? undefined, limit: branch.ids.length };
    for await (const message of client.iterateMessages(id, paging)) {
      if (found.push({ ...message, place: found.length }) === branch.ids.length) break;
    }
    return found;
  });
  return (
    <Loaded query={messages}>
      {(all) =>
        all.map((message) => {
          const isTarget = message.id === target?.messageId;
          const href = to('session', { id, message: message.id });
          return (
            <MessageView
              key={message.place}
              {...{ message, href, isTarget }}
              find={isTarget ? target.find : undefined}
            />
          );
        })
      }
    </Loaded>
  );
}

/** Messages that left the conversation, at the place where they stood. */
export function Branch(props: BranchProps): ReactNode {
  const label = (
    <>
      <GitBranch /> {count(props.branch.ids.length, 'earlier message')}, edited, regenerated or rewound
    </>
  );
  return (
    <div className="branch">
      <Fold label={label} open={!!props.target}>
        <BranchMessages {...props} />
      </Fold>
    </div>
  );
}
