import type { Element, ElementContent, Nodes, Root } from 'hast';
import { cutAt, type Range } from './ranges.ts';

const OPENING_FENCE = /^\s*(?:```|~~~).*\n/;

/** A rehype plugin that wraps ranges of the Markdown source in `mark` elements. The first of each range has `dataFirst`. */
export function markRanges({ source, ranges }: { source: string; ranges: Range[] }): (tree: Root) => void {
  return (tree) => {
    const begun = new Set<number>();
    /** How far the source has been matched with the rendered text. */
    let cursor = 0;

    /** Rendered text lacks the source's indentation and quote marks, so each word is looked up by itself. */
    function piecesOf(value: string): { text: string; within?: number }[] {
      const pieces: ReturnType<typeof piecesOf> = [];
      for (const [word] of value.matchAll(/\S+\s*|\s+/g)) {
        const letters = word.trimEnd();
        const found = letters ? source.indexOf(letters, cursor) : -1;
        const start = Math.max(found, cursor);
        if (found >= 0) cursor = found + letters.length;
        for (const { within, ...piece } of cutAt(ranges, { start, end: start + word.length })) {
          const [text, last] = [word.slice(piece.start - start, piece.end - start), pieces.at(-1)];
          if (last && last.within === within) last.text += text;
          else pieces.push({ text, within });
        }
      }
      return pieces;
    }

    function marked(value: string): ElementContent[] {
      return piecesOf(value).map(({ text, within }) => {
        const node = { type: 'text', value: text } as const;
        if (within === undefined) return node;
        const properties = { dataRange: within, dataFirst: !begun.has(within) };
        begun.add(within);
        return { type: 'element', tagName: 'mark', properties, children: [node] };
      });
    }

    function visit(parent: Root | Element): void {
      parent.children = (parent.children as Nodes[]).flatMap((node) => {
        cursor = node.position?.start.offset ?? cursor;
        if (node.type === 'element') {
          const fence = node.tagName === 'code' && OPENING_FENCE.exec(source.slice(cursor, node.position?.end.offset));
          if (fence) cursor += fence[0].length;
          visit(node);
        }
        // Line breaks between blocks are the renderer's own.
        return node.type === 'text' && (node.position || node.value.trim()) ? marked(node.value) : node;
      }) as ElementContent[];
    }

    if (ranges.length > 0) visit(tree);
  };
}
