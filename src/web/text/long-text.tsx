import { Button } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { shorten } from '../../support/text.ts';
import { number } from '../ui/format.ts';
import { Markdown, PlainText } from './markdown.tsx';
import type { Finder } from './ranges.ts';

const SHOWN_LENGTH = 4000;

/** Its start, until the reader asks for all or something further down is highlighted. */
export function LongText({ text, find, isCode }: { text: string; find?: Finder; isCode?: boolean }): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const ranges = useMemo(() => find?.(text), [find, text]);
  const isWhole = isAsked || text.length <= SHOWN_LENGTH * 1.2 || Number(ranges?.at(-1)?.end) >= SHOWN_LENGTH;
  const shown = isWhole ? text : shorten(text, SHOWN_LENGTH);
  return (
    <>
      {isCode ? (
        <pre className="code">
          <PlainText text={shown} ranges={ranges} />
        </pre>
      ) : (
        <Markdown text={shown} ranges={ranges} />
      )}
      {!isWhole && (
        <Button variant="subtle" size="compact-xs" onClick={() => setAsked(true)}>
          Show all {number(text.length)} characters
        </Button>
      )}
    </>
  );
}
