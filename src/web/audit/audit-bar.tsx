import { Button, Progress } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { ArrowDown, Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Audit } from '../../features/audits/schemas.ts';
import { IfWritable, useViewer } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Failure, Notice } from '../ui/failure.tsx';
import { useSelect } from './marked-summary.tsx';
import type { AuditState } from './use-audit.ts';
import type { LongRun } from './use-long-run.ts';
import { Counts, callOf, claimsOf, countsOf } from './verdicts.tsx';

function Outcome({ audit, onRun }: { audit: Audit; onRun: (input: { judge?: boolean }) => void }): ReactNode {
  const [{ params }, select] = [useAddress(), useSelect()];
  const { judge } = useViewer();
  const findings = [
    ...claimsOf(audit).flatMap(({ verdict }, index) => (verdict === 'supported' ? [] : [['claim', index] as const])),
    ...audit.omissions.map((_, index) => ['omission', index] as const),
  ];
  function step(by: 1 | -1): void {
    const at = findings.findIndex(([kind, index]) => params[kind] === String(index));
    const next = findings.at((Math.max(at, by === 1 ? -1 : 0) + by) % findings.length);
    if (next) select(next[0], next[1]);
  }
  useHotkeys([
    ['j', () => step(1)],
    ['k', () => step(-1)],
  ]);
  return (
    <>
      <b className="call">{callOf(audit.faithful)}</b>
      <span className="muted small" title={`How likely the claims are to hold. Checks: ${audit.checks.join(', ')}`}>
        score {audit.score.toFixed(2)}
      </span>
      <Counts counts={countsOf(audit)} />
      <IfWritable>
        <Button ml="auto" size="xs" variant="subtle" onClick={() => onRun({})}>
          Audit again
        </Button>
        {judge && !audit.checks.includes('judge') && (
          <Button size="xs" variant="subtle" title="It is sent the originals." onClick={() => onRun({ judge: true })}>
            Ask {judge} too
          </Button>
        )}
      </IfWritable>
      {findings.length > 0 && (
        <Button
          size="xs"
          variant="light"
          leftSection={<ArrowDown />}
          title="J, or K to go back"
          onClick={() => step(1)}
        >
          Next finding
        </Button>
      )}
    </>
  );
}

export function AuditProgress({ progress, stop }: Omit<LongRun, 'run'>): ReactNode {
  const percent = Math.round(progress * 100);
  return (
    <>
      <span>{percent === 0 ? 'Starting. The first audit downloads its model.' : `Checking, ${percent}%`}</span>
      <Progress flex={1} miw={120} value={percent} aria-label="Progress of the audit" />
      <Button size="xs" variant="default" onClick={stop}>
        Stop
      </Button>
    </>
  );
}

/** The call on a summary, or the way to get one. */
export function AuditBar({ audit, state }: { audit?: Audit; state: AuditState }): ReactNode {
  const { run, stored } = state;
  return (
    <>
      <section className="audit-bar row" aria-label="Outcome">
        {run.isPending && <AuditProgress {...state} />}
        {!run.isPending && audit && <Outcome audit={audit} onRun={run.mutate} />}
        {!run.isPending && !audit && !stored.isPending && (
          <IfWritable
            otherwise={<span className="muted">This text has not been checked, and this key may only read.</span>}
          >
            <Button size="xs" leftSection={<Scale />} onClick={() => run.mutate({})}>
              Run the audit
            </Button>
            <span className="muted">
              This text has not been checked. It runs on the service’s CPU and can take minutes.
            </span>
          </IfWritable>
        )}
      </section>
      <Failure error={run.error ?? stored.error} />
      {audit?.originalsIncomplete && (
        <Notice>
          <b>The originals are incomplete.</b> {audit.originalsIncomplete} A claim that they don’t mention is unchecked.
        </Notice>
      )}
      {audit?.warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
    </>
  );
}
