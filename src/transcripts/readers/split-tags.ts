export interface Stretch {
  /** Absent for the text between tags. */
  tag?: string;
  attributes: string;
  inner: string;
}

/** Cuts text at the named elements, in linear time. A tag that is never closed stays text. */
export function splitTags(text: string, tags: string[]): Stretch[] {
  if (!text.includes('</')) return [{ attributes: '', inner: text }];
  const stretches: Stretch[] = [];
  const unclosed = new Set<string>();
  const opening = new RegExp(`<(${tags.join('|')})(\\s[^<>]*)?>`, 'g');
  let position = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, tag = '', attributes = ''] = match;
    const end = unclosed.has(tag) ? -1 : text.indexOf(`</${tag}>`, opening.lastIndex);
    if (end === -1) {
      unclosed.add(tag);
      continue;
    }
    stretches.push({ attributes: '', inner: text.slice(position, match.index).trim() });
    stretches.push({ tag, attributes, inner: text.slice(opening.lastIndex, end).trim() });
    position = end + `</${tag}>`.length;
    opening.lastIndex = position;
  }
  stretches.push({ attributes: '', inner: position === 0 ? text : text.slice(position).trim() });
  return stretches;
}
