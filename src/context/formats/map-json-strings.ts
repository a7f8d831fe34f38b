function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Rewrites the string values of a JSON text in place, so that its spacing and its long numbers stay as the model wrote
 * them. What is not JSON, such as arguments that were cut off, is rewritten as one text.
 */
export function mapJsonStrings(json: string, rewrite: (text: string) => string): string {
  if (!isJson(json)) return rewrite(json);
  const colon = /\s*:/y;
  let mapped = '';
  let copied = 0;
  for (let start = json.indexOf('"'); start !== -1; ) {
    let end = start + 1;
    while (json[end] !== '"') end += json[end] === '\\' ? 2 : 1;
    colon.lastIndex = ++end;
    if (!colon.test(json)) {
      const before: string = JSON.parse(json.slice(start, end));
      const after = rewrite(before);
      if (after !== before) {
        mapped += json.slice(copied, start) + JSON.stringify(after);
        copied = end;
      }
    }
    start = json.indexOf('"', end);
  }
  return mapped + json.slice(copied);
}
