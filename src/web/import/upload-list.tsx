import { Button, Progress } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportResult } from '../../client/index.ts';
import { Failure, Notice } from '../ui/failure.tsx';
import { Fold } from '../ui/fold.tsx';
import { count, number } from '../ui/format.ts';
import { isPending, type Upload, useImports } from './import-queue.tsx';

/** What needs the reader comes first. */
const ORDER: Upload['state'][] = ['clashing', 'failed', 'sending', 'done', 'waiting'];
const MOST_ROWS = 100;

function describe(results: ImportResult[]): string {
  const sum = (name: Exclude<keyof ImportResult, 'warnings'>): number =>
    results.reduce((all, each) => all + (each[name] ?? 0), 0);
  const [sessions, messages, summaries, superseded] = [
    sum('sessions'),
    sum('messages'),
    sum('summaries'),
    sum('superseded'),
  ];
  if (sessions + messages + summaries === 0) return 'Nothing new';
  const aside =
    superseded > 0 ? ` (lists leave out ${number(superseded)} that were edited, regenerated or rewound)` : '';
  return `${count(sessions, 'new session')}, ${count(messages, 'message')}${aside}, ${count(summaries, 'summary', 'summaries')}`;
}

function UploadRow({ upload }: { upload: Upload }): ReactNode {
  const { name, state, progress = 0, result, error } = upload;
  const { retry } = useImports();
  return (
    <li className="stack tight">
      <div className="row spread">
        <b className="title" title={name}>
          {name}
        </b>
        <span className="row muted small">
          {state === 'waiting' && 'Waiting'}
          {state === 'sending' && `${Math.round(progress * 100)}%`}
          {result && <CircleCheck color="var(--good)" />} {result && describe([result])}
        </span>
      </div>
      {state === 'sending' && <Progress value={progress * 100} aria-label={name} />}
      {state === 'failed' && <Failure error={error} onRetry={() => retry([upload])} />}
      {state === 'clashing' && (
        <>
          <Notice>{error?.message} Is this a newer version of that one?</Notice>
          <div className="row">
            <Button size="xs" variant="default" onClick={() => retry([upload], 'replace')}>
              Replace it
            </Button>
            <Button size="xs" variant="default" onClick={() => retry([upload], 'keep-both')}>
              Keep both
            </Button>
          </div>
        </>
      )}
      {!!result?.warnings.length && (
        <Fold label={count(result.warnings.length, 'warning')}>
          <pre className="code">{result.warnings.join('\n')}</pre>
        </Fold>
      )}
    </li>
  );
}

export function UploadList({ uploads, passedOver }: { uploads: Upload[]; passedOver: number }): ReactNode {
  const { retry } = useImports();
  const inState = (wanted: Upload['state']): Upload[] => uploads.filter(({ state }) => state === wanted);
  const [done, failed, skipped, clashing] = [
    inState('done'),
    inState('failed'),
    inState('skipped'),
    inState('clashing'),
  ];
  const pending = uploads.filter(isPending).length;
  const rows = ORDER.flatMap(inState);
  return (
    <>
      <section className="card stack tight" aria-label="Total">
        <div className="row spread">
          <b role="status">
            {number(done.length)} of {count(uploads.length - skipped.length, 'file')} imported
            {failed.length > 0 && `, ${number(failed.length)} failed`}
            {clashing.length > 0 && `, ${number(clashing.length)} for you to decide`}
          </b>
          {failed.length > 0 && (
            <Button size="xs" onClick={() => retry(failed)}>
              Retry {count(failed.length, 'file')}
            </Button>
          )}
        </div>
        {pending > 0 && <Progress value={100 - (100 * pending) / uploads.length} aria-label="All files" />}
        {done.length > 1 && <p className="muted">In all: {describe(done.flatMap(({ result }) => result ?? []))}</p>}
        {passedOver > 0 && (
          <p className="muted small">
            Passed over by name: {count(passedOver, 'file')}, such as code, images and agents’ side files.
          </p>
        )}
        {skipped.length > 0 && (
          <Fold label={`Not read as a transcript: ${count(skipped.length, 'file')}`}>
            <pre className="code">{skipped.map(({ name, error }) => `${name}: ${error?.message}`).join('\n')}</pre>
          </Fold>
        )}
      </section>
      {rows.length > 0 && (
        <ul className="rows" aria-label="Imports">
          {rows.slice(0, MOST_ROWS).map((upload) => (
            <UploadRow key={upload.key} upload={upload} />
          ))}
        </ul>
      )}
      {rows.length > MOST_ROWS && <p className="muted small">And {count(rows.length - MOST_ROWS, 'more file')}.</p>}
    </>
  );
}
