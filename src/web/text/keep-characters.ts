import type { Nodes, Parent, PhrasingContent, Root, RootContent, Text } from 'mdast';
import type { Processor } from 'unified';

/** Markdown that hides or changes characters. In a transcript these are mostly paths, globs and code. */
const CONSTRUCTS_OFF = [
  ...['characterEscape', 'characterReference', 'hardBreakEscape', 'autolink', 'htmlFlow', 'htmlText'],
  ...['definition', 'setextUnderline', 'strikethrough'],
  ...['gfmFootnoteDefinition', 'gfmFootnoteCall', 'gfmPotentialFootnoteCall'],
];

/** Bold type stands between words, and starts with one. So `src/**`, `2**8` and `**kwargs` are not bold. */
const BOLD = { before: /^$|[\s(|>"“—：，。]$/, inside: /^\*\*[^*/.\\][\s\S]*\*\*$/, after: /^$|^[^\w/\\*]/ };

export const isWebLink = (url: string): boolean => /^(https?:\/\/|mailto:)/i.test(url);

/** A remark plugin that formats only what is surely formatting, and shows all else as it was written. */
export function keepCharacters(this: Processor, source: string): (tree: Root) => void {
  const data = this.data() as { micromarkExtensions?: object[] };
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { disable: { null: CONSTRUCTS_OFF } }];

  const written = (start: number, end: number): Text => ({
    type: 'text',
    value: source.slice(start, end),
    position: { start: { line: 1, column: 1, offset: start }, end: { line: 1, column: 1, offset: end } },
  });

  function restored(node: RootContent): RootContent[] {
    const [start, end] = [node.position?.start.offset, node.position?.end.offset];
    if (start === undefined || end === undefined) return [node];
    const withMarks = (width: number, children: PhrasingContent[]): RootContent[] => [
      written(start, start + width),
      ...children,
      written(end - width, end),
    ];
    const block: RootContent[] = [{ type: 'paragraph', children: [written(start, end)] }];
    switch (node.type) {
      case 'emphasis':
        return withMarks(1, node.children);
      case 'strong': {
        const isBold =
          BOLD.before.test(source.charAt(start - 1)) &&
          BOLD.inside.test(source.slice(start, end)) &&
          BOLD.after.test(source.charAt(end));
        return isBold ? [node] : withMarks(2, node.children);
      }
      case 'image':
        return [written(start, end)];
      case 'link':
        // `handlers[name](event)` is a link too.
        return isWebLink(node.url) ? [node] : [written(start, end)];
      case 'table': {
        // A table drops the cells that its head has no column for, and the backslash before a bar.
        const columns = Number(node.children[0]?.children.length);
        const fits = node.children.every(({ children }) => children.length <= columns);
        return fits && !source.slice(start, end).includes('\\|') ? [node] : block;
      }
      case 'blockquote':
        // A Python prompt, or a merge conflict.
        return source.startsWith('>>', start) ? block : [node];
      case 'list':
        return /^\s*0\d/.test(source.slice(start, start + 8)) ? block : [node];
      case 'listItem': {
        // A list would number its items itself, and show a diff's plus and minus alike.
        const [, number, sign] = /^\s*(?:(\d+)|([+-]))?/.exec(source.slice(start, start + 16)) ?? [];
        return [{ ...node, data: { hProperties: { value: number, dataSign: sign } } }];
      }
      default:
        return [node];
    }
  }

  function visit(node: Nodes): void {
    if (!('children' in node)) return;
    for (const child of node.children) visit(child);
    (node as Parent).children = (node as Parent).children.flatMap(restored);
  }

  return visit;
}
