import { Button, SegmentedControl } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Rule, RuleSource } from '../../features/rules/schemas.ts';
import { useRead, useWrite } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { landmarkOf } from '../text/ranges.ts';
import { Command } from '../ui/command.tsx';
import { Failure } from '../ui/failure.tsx';
import { Fold } from '../ui/fold.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { count, day } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Empty } from '../ui/page.tsx';

function Source({ source: { text, sessionId, messageId, createdAt } }: { source: RuleSource }): ReactNode {
  const href = useAddress().to('session', { id: sessionId, message: messageId, at: landmarkOf(text, []) });
  return (
    <p className="small">
      <Link href={href}>{day(createdAt)}</Link> {text}
    </p>
  );
}

function RuleRow({ rule }: { rule: Rule }): ReactNode {
  const { id, text, status, inBriefs, sources, factId, replacedBy } = rule;
  const { to } = useAddress();
  const decide = useWrite(({ client }, isAccepted: boolean) =>
    isAccepted ? client.acceptRule(id) : client.dismissRule(id),
  );
  const [isConfirming, setConfirming] = useState(false);
  const quiet = { size: 'compact-sm', disabled: decide.isPending } as const;
  return (
    <li className="stack tight">
      <p className="fact">{text}</p>
      <div className="row spread">
        <div className="meta">
          {status === 'accepted' && (
            <span className="tag" data-tone="good">
              Accepted
            </span>
          )}
          <span>{inBriefs ? 'Briefs carry it' : 'Not in briefs'}</span>
          <span>Last said {day(rule.lastSaidAt)}</span>
          {factId && <Link href={to('facts', { fact: factId })}>Its fact</Link>}
        </div>
        <IfWritable>
          <div className="row">
            {status !== 'accepted' && !replacedBy && (
              <Button {...quiet} variant="light" onClick={() => decide.mutate(true)}>
                Accept
              </Button>
            )}
            {status !== 'dismissed' && (
              <Button
                {...quiet}
                variant="subtle"
                onClick={() => (status === 'accepted' ? setConfirming(true) : decide.mutate(false))}
              >
                Dismiss
              </Button>
            )}
          </div>
        </IfWritable>
      </div>
      {replacedBy && <Source source={{ ...replacedBy, text: `Replaced by: ${replacedBy.text}` }} />}
      <Fold label={`Said ${rule.count === 1 ? 'once' : count(rule.count, 'time')}`}>
        {sources.map((source) => (
          <Source key={source.sessionId + source.messageId + source.text} source={source} />
        ))}
      </Fold>
      <Failure error={decide.error} />
      {isConfirming && (
        <FormDialog
          title="Dismiss this accepted rule?"
          action="Dismiss"
          write={({ client }) => client.dismissRule(id)}
          onClose={() => setConfirming(false)}
        >
          <p>
            Its fact is retired, so searches mark these words as outdated. To undo only the acceptance, delete its fact.
          </p>
        </FormDialog>
      )}
    </li>
  );
}

function AsMarkdown({ project }: { project: string }): ReactNode {
  const written = useRead(['rules-markdown', project], ({ client }) => client.rulesAsMarkdown({ project }));
  return <Loaded query={written}>{({ markdown }) => <Command>{markdown}</Command>}</Loaded>;
}

export function Rules({ project }: { project: string }): ReactNode {
  const { params, change } = useAddress();
  const status = params.status as Rule['status'] | undefined;
  const list = useRead(['rules', project, status], ({ client }) => client.listRules({ project, status }));
  return (
    <>
      <div className="row spread">
        <p className="muted">
          What people told their agents here. An accepted rule reaches every brief of the project.
        </p>
        <SegmentedControl
          size="xs"
          aria-label="Which rules"
          value={status ?? ''}
          onChange={(chosen) => change({ status: chosen }, { replace: true })}
          data={[
            { value: '', label: 'Current' },
            { value: 'dismissed', label: 'Dismissed' },
            { value: 'replaced', label: 'Replaced' },
          ]}
        />
      </div>
      <Loaded query={list}>
        {({ rules }) => (
          <>
            {rules.length === 0 ? (
              <Empty title={`No ${status ?? ''} rule`}>
                A rule is a standing instruction, such as “Never push to main.”
              </Empty>
            ) : (
              <ul className="rows" aria-label="Rules">
                {rules.map((rule) => (
                  <RuleRow key={rule.id} rule={rule} />
                ))}
              </ul>
            )}
            {rules.some((rule) => rule.status === 'accepted') && (
              <Fold label="The accepted rules, for an AGENTS.md">
                <AsMarkdown project={project} />
              </Fold>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
