import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Summary } from '../../client/index.ts';
import { useRead, useWrite } from '../service/queries.ts';
import { IfWritable } from '../service/viewer.tsx';
import { Markdown } from '../text/markdown.tsx';
import type { Finder } from '../text/ranges.ts';
import { Failure } from '../ui/failure.tsx';
import { Fold } from '../ui/fold.tsx';
import { count, moment } from '../ui/format.ts';

interface SummaryVersionsProps {
  sessionId: string;
  summary: Summary;
  /** A version is opened if only it holds the passage. */
  find?: Finder;
}

/** Restoring a version saves it as the newest, so nothing is lost by that either. */
export function SummaryVersions({ sessionId, summary, find }: SummaryVersionsProps): ReactNode {
  const { id, correctedAt } = summary;
  const read = useRead(['versions', sessionId, id, correctedAt], ({ client }) => client.getSummary(sessionId, id), {
    enabled: correctedAt !== undefined,
  });
  const restore = useWrite(({ client }, text: string) =>
    client.correctSummary(sessionId, id, { text, basedOn: correctedAt }),
  );
  const earlier = read.data?.versions?.slice(0, -1).reverse() ?? [];
  const holdsPassage = (text: string): boolean => find?.(text).some(({ isAnchor }) => isAnchor) ?? false;
  const sought = holdsPassage(summary.text) ? undefined : earlier.find(({ text }) => holdsPassage(text));
  if (earlier.length === 0) return <Failure error={read.error} />;
  return (
    <Fold label={count(earlier.length, 'earlier version')} open={!!sought}>
      <Failure error={restore.error} />
      {earlier.map((version, index) => {
        const { text, createdAt } = version;
        const label = `${index === earlier.length - 1 ? 'As written' : 'As edited'}, ${moment(createdAt)}`;
        return (
          <Fold key={createdAt + text} label={label} open={version === sought}>
            <Markdown text={text} ranges={version === sought ? find?.(text) : undefined} />
            <IfWritable>
              <div>
                <Button
                  size="xs"
                  variant="default"
                  disabled={text === summary.text}
                  loading={restore.isPending}
                  onClick={() => restore.mutate(text)}
                >
                  Restore this version
                </Button>
              </div>
            </IfWritable>
          </Fold>
        );
      })}
    </Fold>
  );
}
