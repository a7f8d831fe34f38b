import { Button } from '@mantine/core';
import { Pin } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Fact, FactChanges } from '../../features/facts/schemas.ts';
import { useWrite } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Failure } from '../ui/failure.tsx';
import { Fold } from '../ui/fold.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { capitalised, count, day, projectName } from '../ui/format.ts';
import { EditFact } from './fact-dialogs.tsx';

const quiet = { size: 'compact-xs', variant: 'subtle' } as const;

export function FactRow({ fact }: { fact: Fact }): ReactNode {
  const { id, text, reason, pinned, retiredAt, scope, project, sessionId, versions } = fact;
  // An edit has no message of its own, and still goes back to the one that the fact came from.
  const messageId = versions.findLast((version) => version.messageId && version.sessionId === sessionId)?.messageId;
  const { to, params, change: go } = useAddress();
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const change = useWrite(({ client }, changes: FactChanges) => client.changeFact(id, changes));
  const earlier = fact.versions.slice(0, -1).reverse();
  return (
    <li className="stack tight">
      <p className="fact">{text}</p>
      {reason && <p className="muted">Why: {reason}</p>}
      {fact.outdates.map(({ id: target, quote }) => (
        <p className="muted small" key={`${target} ${quote}`}>
          In place of <s>{quote}</s>
        </p>
      ))}
      <div className="row spread">
        <div className="meta">
          {pinned && (
            <span className="tag" data-tone="info">
              <Pin /> Pinned
            </span>
          )}
          <span className="tag">{capitalised(fact.kind)}</span>
          <span>{project ? `In ${projectName(project)}` : scope === 'session' ? 'In one session' : 'Everywhere'}</span>
          <span>{retiredAt ? `Retired ${day(retiredAt)}` : day(fact.createdAt)}</span>
          {sessionId && <Link href={to('session', { id: sessionId, message: messageId ?? undefined })}>Source</Link>}
        </div>
        <IfWritable>
          <div className="row actions">
            <Button {...quiet} onClick={() => change.mutate({ pinned: !pinned })}>
              {pinned ? 'Unpin' : 'Pin'}
            </Button>
            <Button {...quiet} onClick={() => setDialog('edit')}>
              Edit
            </Button>
            <Button
              {...quiet}
              title={
                retiredAt ? undefined : 'It no longer holds: its words are marked as outdated where they were said.'
              }
              onClick={() => change.mutate({ retired: !retiredAt })}
            >
              {retiredAt ? 'Restore' : 'Retire'}
            </Button>
            <Button {...quiet} onClick={() => setDialog('delete')}>
              Delete
            </Button>
          </div>
        </IfWritable>
      </div>
      {earlier.length > 0 && (
        <Fold label={count(earlier.length, 'earlier version')}>
          {earlier.map((version) => (
            <p key={version.createdAt + version.text}>
              {version.text} <span className="muted small">{day(version.createdAt)}</span>
            </p>
          ))}
        </Fold>
      )}
      <Failure error={change.error} />
      {dialog === 'edit' && <EditFact fact={fact} onClose={close} />}
      {dialog === 'delete' && (
        <FormDialog
          title="Delete this fact?"
          action="Delete"
          isDestructive
          onClose={close}
          write={async ({ client }) => {
            await client.deleteFact(id);
            if (params.fact) go({ fact: undefined }, { replace: true });
          }}
        >
          <p>It is erased with its history, and what it made outdated holds again. To keep the history, retire it.</p>
        </FormDialog>
      )}
    </li>
  );
}
