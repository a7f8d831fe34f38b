export const memoryBlock = (shortTerm: string[], longTerm: string[] = []) =>
  [
    '<details>\n<summary>Conversation memory</summary>\n',
    `[Short-term memory](${shortTerm.length}/5)`,
    ...shortTerm.map((entry, index) => `${index + 1}. ${entry}`),
    '\n[Long-term memory]',
    ...(longTerm.length > 0 ? longTerm.map((entry) => `- ${entry}`) : ['None']),
    '</details>',
  ].join('\n');

export const blocksIn = (value: unknown) => JSON.stringify(value).match(/<details>/g)?.length ?? 0;
