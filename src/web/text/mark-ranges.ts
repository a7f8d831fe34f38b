import type { Element, ElementContent, Nodes, Root } from 'hast';
import { cutAt, type Range } from './ranges.ts';

/** A rehype plugin that wraps ranges of the Markdown source in `mark` elements. The first of each range has `dataFirst`. */
export function markRanges({ source, ranges }: { source: string; ranges: Range[] }): (tree: Root) => void {
  return (tree) => {
    const begun = new Set<number>();

    function marked(value: string, { start, end }: Range): ElementContent[] {
      // Code lies somewhere inside its fence. Text with escapes is not in the source as it is, and is placed roughly.
      const offset = start + Math.max(0, source.slice(start, end).indexOf(value));
      return cutAt(ranges, { start: offset, end: offset + value.length }).map((piece) => {
        const text = { type: 'text', value: value.slice(piece.start - offset, piece.end - offset) } as const;
        if (piece.within === undefined) return text;
        const properties = { dataRange: piece.within, dataFirst: !begun.has(piece.within) };
        begun.add(piece.within);
        return { type: 'element', tagName: 'mark', properties, children: [text] };
      });
    }

    function visit(parent: Root | Element): void {
      const isCode = 'tagName' in parent && parent.tagName === 'code';
      parent.children = (parent.children as Nodes[]).flatMap((node) => {
        if (node.type === 'element') visit(node);
        const place = node.position ?? (isCode ? parent.position : undefined);
        if (!('value' in node) || !place) return node;
        return marked(node.value, { start: place.start.offset ?? 0, end: place.end.offset ?? 0 });
      }) as ElementContent[];
    }

    if (ranges.length > 0) visit(tree);
  };
}
