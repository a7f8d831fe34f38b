import { type ComponentType, createContext, memo, type ReactNode, use } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Boundary } from '../ui/boundary.tsx';
import { AsWritten } from './as-written.tsx';
import { keepCharacters } from './keep-characters.ts';
import { markRanges } from './mark-ranges.ts';
import { cutAt, type Range } from './ranges.ts';

export interface MarkProps {
  /** Which range this is a piece of. */
  index: number;
  isAnchor?: boolean;
  isFirst: boolean;
  children: ReactNode;
}

interface TextProps {
  text: string;
  ranges?: Range[];
  Mark?: ComponentType<MarkProps>;
}

/** Past this, parsing could hold the page up. */
const LONGEST_MARKDOWN = 50_000;

const Highlight = ({ isAnchor, children }: MarkProps): ReactNode => <mark data-anchor={isAnchor}>{children}</mark>;
const MarkContext = createContext({ Mark: Highlight as ComponentType<MarkProps>, ranges: [] as Range[] });

const components: Components = {
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ),
  mark: function RangeMark({ node, children }) {
    const { Mark, ranges } = use(MarkContext);
    const index = Number(node?.properties.dataRange);
    return (
      <Mark index={index} isAnchor={ranges[index]?.isAnchor} isFirst={node?.properties.dataFirst === true}>
        {children}
      </Mark>
    );
  },
};

export function PlainText({ text, ranges = [], Mark = Highlight }: TextProps): ReactNode {
  return cutAt(ranges, { start: 0, end: text.length }).map(({ start, end, within }) =>
    within === undefined ? (
      text.slice(start, end)
    ) : (
      <Mark key={start} index={within} isAnchor={ranges[within]?.isAnchor} isFirst>
        {text.slice(start, end)}
      </Mark>
    ),
  );
}

/** Text that others wrote. It never becomes HTML, loads nothing, and links only to the web and to mail. */
export const Markdown = memo(function Markdown({ text, ranges = [], Mark = Highlight }: TextProps): ReactNode {
  const plain = (
    <p>
      <PlainText text={text} ranges={ranges} Mark={Mark} />
    </p>
  );
  return (
    <div className="prose">
      {use(AsWritten) || text.length > LONGEST_MARKDOWN ? (
        plain
      ) : (
        <Boundary fallback={plain}>
          <MarkContext value={{ Mark, ranges }}>
            <ReactMarkdown
              remarkPlugins={[remarkGfm, [keepCharacters, text]]}
              rehypePlugins={[[markRanges, { source: text, ranges }]]}
              components={components}
            >
              {text}
            </ReactMarkdown>
          </MarkContext>
        </Boundary>
      )}
    </div>
  );
});
