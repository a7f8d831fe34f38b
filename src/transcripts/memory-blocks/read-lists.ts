export interface MemoryLists {
  shortTerm: string[];
  longTerm: string[];
}

const LINE_END = /[\r\n]|<br ?\/?>|<\/(?:summary|li|p|div|h\d)>/i;
const MARKUP = /<\/?(?:details|summary|b|strong|i|em|u|ul|ol|li|p|div|span|h\d|hr)\b[^<>]{0,200}>|\*\*/gi;
const NAME = '(?:(short)|long)[-‑– ]?term memor(?:y|ies)|(?:(短)|[长長])期[记記][忆憶]';
const COUNT = '[(（]? ?[\\d０-９n]{1,3} ?[/／] ?[\\d０-９]{1,3} ?[条條]?[)）]?';
const CLOSE = '[\\]】］」〕]';
/** The name must be closed off, or "Short-term memory loss runs in her family" would start a list. */
const LABEL = new RegExp(
  `^[^\\p{L}\\p{N}]{0,12}(?:${NAME})[ _*]{0,3}(?=${CLOSE}|${COUNT}|[:：]|$)(?:${CLOSE}|${COUNT}|[ _*:：]){0,10}`,
  'iu',
);
const BULLET = /^(?:[-*+] |[•·・]|[(（]?[\d０-９]{1,3}(?:[.．](?!\d)|[)）、])|[①-⑳])\s*/;
const PLACEHOLDER = /^[-(（[]{0,2}(?:none(?: yet)?|empty|nothing yet|n\/a|[暂暫]?[无無]|空)[.。)）\]]{0,2}$/i;

/** A block's entries, one for each line, and how many of the two lists it names. */
export function readLists(block: string): { lists: MemoryLists; labels: number } {
  const lists: MemoryLists = { shortTerm: [], longTerm: [] };
  const named = new Set<string[]>();
  let list: string[] | undefined;
  for (const written of block.split(LINE_END)) {
    const line = written.replace(MARKUP, '').trim();
    const label = LABEL.exec(line);
    if (label) {
      list = label[1] || label[2] ? lists.shortTerm : lists.longTerm;
      named.add(list);
    }
    const entry = line.slice(label?.[0].length).replace(BULLET, '');
    if (/[\p{L}\p{N}]/u.test(entry) && !PLACEHOLDER.test(entry)) list?.push(entry);
  }
  return { lists, labels: named.size };
}
