import { capitalised } from './format.ts';

/** The API's names that are not the page's words. */
const WORDS: Record<string, string> = { q: 'search', query: 'search', since: 'From', until: 'To', id: 'name' };

/** Turns the service's `path: fault` into a sentence about the field that the reader sees. */
export function nameFields(message: string, labelOf: (path: string) => string | undefined): string {
  const worded = message.replace(/`(\w+)`/g, (whole, name) =>
    Object.hasOwn(WORDS, name) ? `“${WORDS[name]}”` : whole,
  );
  return worded.replace(/(^|; )([a-z][\w.]*): ([^;]+)/g, (whole, before, path, fault) => {
    const label = labelOf(path);
    if (!label) return whole;
    const field = `“${capitalised(WORDS[label] ?? label)}”`;
    const sentence = /^(must|is|has) /.test(fault) ? `${field} ${fault}` : `${field}: ${fault}`;
    return `${before && ' '}${sentence.replace(/\.?$/, '.')}`;
  });
}
