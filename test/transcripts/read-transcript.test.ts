import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Problem } from '../../src/support/problem.ts';
import { readTranscript } from '../../src/transcripts/read-transcript.ts';
import { chatGptChat, read, said } from '../support/read-content.ts';
import { collect, fileOf, jsonl } from '../support/transcript-file.ts';

const pair = [
  { role: 'user', content: 'Tea?' },
  { role: 'assistant', content: 'Green.' },
];
const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const seeded = { seed: 7, numRuns: 300 };

describe('message arrays', () => {
  it.each([
    JSON.stringify(pair),
    `\ufeff${pretty(pair).replaceAll('\n', '\r\n')}`,
    `My chat\n\n${pretty({ history: pair })}`,
    pretty({ history: [], messages: pair }),
    pretty([{ messages: pair }]),
    `[\n${JSON.stringify(pair[0])},\n${JSON.stringify(pair[1])}\n]`,
    pair.map(pretty).join('\n'),
    `{"role":"us\n\n${jsonl(...pair)}{"ro`,
    `\0\0\0\n${jsonl(...pair)}`,
  ])('reads %j', async (text) => {
    const { messages, sessions } = await read(text);
    expect(said(messages)).toEqual([
      ['user', 'Tea?'],
      ['assistant', 'Green.'],
    ]);
    expect(sessions).toHaveLength(1);
  });

  it('makes a session of each line that holds an array', async () => {
    const { sessions, messages } = await read(jsonl(pair, { id: '1', messages: pair }));
    expect(sessions).toEqual(Array(2).fill({ source: 'messages', rewritten: true }));
    expect(messages).toHaveLength(4);
  });

  it('finds the id and system prompt behind the messages, and numbers repeated ids', async () => {
    const id = 'a-long-and-unique-id';
    const { sessions, messages } = await read(
      pretty({ messages: pair.map((message) => ({ ...message, id: 'm' })), id, system: 'Be brief' }),
    );
    expect(sessions).toMatchObject([{ id }]);
    expect(messages.map((message) => message.id ?? message.content)).toEqual(['Be brief', 'm', 'm#2']);
  });

  it('reads past a very long first line', async () => {
    const { messages } = await read(jsonl({ role: 'user', content: 'x '.repeat(9e6) }, ...pair));
    expect(messages).toHaveLength(3);
  });

  it('warns of unknown roles and of a file without a user', async () => {
    const { warnings } = await read([{ role: 'oracle', content: 'x' }, pair[1]]);
    expect(warnings).toEqual([
      expect.stringMatching(/entry 1 has no known "role"/),
      expect.stringMatching(/no user messages/),
    ]);
  });
});

it.each([
  [' \n', 'empty'],
  [Buffer.from([0x89, 0x50, 0, 0, 1]), 'binary'],
  [Buffer.from(`\ufeff${pretty(pair)}`, 'utf16le'), 'UTF-16'],
  [Buffer.from(JSON.stringify([{ role: 'user', content: 'café' }]), 'latin1'), 'UTF-8'],
  ['role,content\nuser,Hi', 'CSV'],
  [`\`\`\`json\n${pretty(pair)}\n\`\`\``, 'code fence'],
  [pretty([{ type: 'session', version: 3, id: 's', cwd: '/' }]), 'one JSON record on each line'],
  ['<!DOCTYPE html><p>Hi', 'HTML'],
  ['{"name":"app","mapping":{"a":1}}', 'JSON, but'],
  [`[{"role":"user","content":${'['.repeat(1e5)}${']'.repeat(1e5)}}]`, 'deeper than 200'],
])('names why file %# is no transcript', (content, cause) => expect(read(content)).rejects.toThrow(cause));

describe('damage', { timeout: 60_000 }, () => {
  const chats = ['One', 'Two', 'Three'].map((title) => chatGptChat(title));
  const titles = async (text: string) => (await read(text)).sessions.map(({ title }) => title);

  it('names the damaged conversation', async () => {
    const { warnings } = await read(JSON.stringify(chats).replace('"about Two"', '"about Two'));
    expect(warnings).toEqual(['entry 2 ("Two") is not valid JSON and was skipped']);
  });

  it.each([0, 1])('keeps the other conversations whichever byte conversation %i loses', async (damaged) => {
    const others = chats.map(({ title }) => title).toSpliced(damaged, 1);
    for (const write of [JSON.stringify, pretty]) {
      const texts = chats.map((chat) => write(chat));
      const text = texts[damaged] as string;
      for (let index = 0; index < text.length; index++) {
        const cut = texts.with(damaged, text.slice(0, index) + text.slice(index + 1));
        expect(await titles(`[${cut.join(',')}]`), cut[damaged]).toEqual(expect.arrayContaining(others));
      }
    }
  });

  it('yields what was whole in a truncated export, with a warning', async () => {
    const text = JSON.stringify({ conversations: chats });
    for (let length = text.indexOf('{"title":"Three"') - 1; length < text.length - 2; length++) {
      const { messages, warnings } = await read(text.slice(0, length));
      expect([messages.length, warnings]).toEqual([4, [expect.stringContaining('cut off')]]);
    }
  });
});

describe('properties', { timeout: 60_000 }, () => {
  it('reads any text the same in chunks of any size', () =>
    fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...'\\"{}[],é😀\u2028\n') }),
        fc.integer({ min: 1, max: 9 }),
        async (tail, size) => {
          const { messages } = await collect(readTranscript(fileOf(pretty([chatGptChat('A', `x${tail}`)]), '', size)));
          expect(messages[0]?.content).toBe(`x${tail}`);
        },
      ),
      seeded,
    ));

  const samples = [
    [chatGptChat('A')],
    [
      {
        uuid: 'c',
        chat_messages: [
          { uuid: 'a', parent_message_uuid: 'a', sender: 'human', content: [{ type: 'text', text: 'x' }] },
        ],
      },
    ],
    [
      {
        mes: 'x',
        is_user: true,
        send_date: 1,
        swipes: ['y'],
        swipe_info: [{}],
        extra: { memory: 'z', tool_invocations: [{}] },
      },
    ],
    {
      id: 'x',
      system: 'y',
      messages: [
        { role: 'user', createdAt: 1, usage: {}, parts: [{ type: 'tool-a', input: 1, output: 2 }], tool_calls: [{}] },
      ],
    },
  ];
  const readsOrRefuses = (content: unknown) =>
    read(content).then(
      () => true,
      (error) => expect(error).toBeInstanceOf(Problem),
    );

  it('throws only a Problem when a field holds any other value', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom<unknown>(...samples),
        fc.nat(25),
        fc.jsonValue(),
        async (sample, target, junk) => {
          let count = 0;
          await readsOrRefuses(JSON.stringify(sample, (_key, value) => (count++ === target ? junk : value)));
        },
      ),
      { ...seeded, numRuns: 1000 },
    ));

  it('throws only a Problem for any mix of fragments', () => {
    const markers = [
      '## User\n',
      'AI: ',
      '```\n',
      '_**Agent (',
      ')**_\n',
      '<think>',
      '</think>',
      '# aider chat started at ',
      '#### ',
      '> ',
    ];
    const fragment = fc.oneof(
      fc.constantFrom(...markers, ...'{}[]",:\\\n\0', '{"messages":['),
      fc.tuple(fc.constantFrom(...samples.map(pretty)), fc.nat(400)).map(([text, end]) => text.slice(0, end)),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(fragment), async (fragments) => void (await readsOrRefuses(fragments.join('')))),
      { ...seeded, numRuns: 1000 },
    );
  });
});
