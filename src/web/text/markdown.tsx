import { ImageOff } from 'lucide-react';
import { type ComponentType, createContext, memo, type ReactNode, use } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Boundary } from '../ui/boundary.tsx';
import { markRanges } from './mark-ranges.ts';
import { cutAt, type Range } from './ranges.ts';

export interface MarkProps {
  /** Which range this is a piece of. */
  index: number;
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

const Highlight = ({ children }: MarkProps): ReactNode => <mark>{children}</mark>;
const MarkContext = createContext<ComponentType<MarkProps>>(Highlight);

// HTML in the source is shown as text, which is the renderer's default.
const components: Components = {
  a: ({ href = '', children }) =>
    /^(https?:\/\/|mailto:)/i.test(href) ? (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      <span title={href}>{children}</span>
    ),
  img: ({ alt, src }) => (
    <span className="tag" title={`Not loaded: ${src}`}>
      <ImageOff /> {alt || 'Image'}
    </span>
  ),
  mark: function RangeMark({ node, children }) {
    const Mark = use(MarkContext);
    return (
      <Mark index={Number(node?.properties.dataRange)} isFirst={node?.properties.dataFirst === true}>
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
      <Mark key={start} index={within} isFirst>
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
      {text.length > LONGEST_MARKDOWN ? (
        plain
      ) : (
        <Boundary fallback={plain}>
          <MarkContext value={Mark}>
            <ReactMarkdown
              remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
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
