export const MEMORY_TAG = 'threadkeep-memory';

const [OPEN, CLOSE] = [`<${MEMORY_TAG}>`, `</${MEMORY_TAG}>`];
export const TAG_START = new RegExp(`<(?=[\\s/]{0,20}${MEMORY_TAG})`, 'gi');

/** Marks recalled text as ours, so that it is not archived again as something said. Nothing inside can close it. */
export function wrapMemory(text: string): string {
  return `${OPEN}\n${text.replace(TAG_START, '&lt;')}\n${CLOSE}`;
}

/** A text without the wrapped memory that was put into it. */
export function withoutMemory(text: string): string {
  const [first = '', ...rest] = text.split(OPEN);
  const after = (piece: string): string =>
    piece.includes(CLOSE) ? piece.slice(piece.indexOf(CLOSE) + CLOSE.length) : OPEN + piece;
  return first + rest.map(after).join('');
}
