import { describe, expect, it } from 'vitest';
import { chatGptChat, chatGptNode as node, read, said } from '../../support/read-content.ts';
import { jsonl } from '../../support/transcript-file.ts';

describe('ChatGPT', () => {
  const mapping = {
    root: { parent: null, message: null },
    new: node('ask', 'assistant', 'Friday.', { create_time: 1700000001.5, metadata: { model_slug: 'gpt-4o' } }),
    old: node('ask', 'assistant', 'Monday.', { create_time: 1700000009 }),
    ask: node('root', 'user', 'Which day?'),
  };

  it('keeps a regenerated reply as superseded', async () => {
    const { messages, sessions } = await read({ id: 'c', title: null, mapping, current_node: 'new' });
    expect(sessions).toEqual([{ id: 'c', source: 'chatgpt' }]);
    expect(messages).toEqual([
      { id: 'ask', role: 'user', content: 'Which day?' },
      { id: 'old', role: 'assistant', content: 'Monday.', createdAt: '2023-11-14T22:13:29.000Z', superseded: true },
      { id: 'new', role: 'assistant', content: 'Friday.', createdAt: '2023-11-14T22:13:21.500Z', model: 'gpt-4o' },
    ]);
  });

  it('takes the newest leaf without current_node', async () => {
    const { messages } = await read({ conversations: [{ mapping }] });
    expect(messages.filter((message) => !message.superseded).map(({ id }) => id)).toEqual(['ask', 'old']);
  });

  it('survives a cycle and a missing parent', async () => {
    for (const parents of [
      ['b', 'a'],
      [null, 'gone'],
    ] as const) {
      const broken = { a: node(parents[0], 'user', 'One'), b: node(parents[1], 'assistant', 'Two') };
      const { messages } = await read({ mapping: broken, current_node: 'b' });
      expect(messages.map(({ id, superseded }) => [id, superseded])).toEqual([
        ['a', undefined],
        ['b', undefined],
      ]);
    }
  });

  it('tells instructions, thinking, tools and citations from speech', async () => {
    const { messages } = await read({
      current_node: 'f',
      mapping: {
        a: node(null, 'user', '', {
          content: { content_type: 'user_editable_context', user_instructions: 'Be brief' },
        }),
        b: node('a', 'user', '', { content: { parts: [{ content_type: 'image_asset_pointer' }, { text: 'Spoken' }] } }),
        c: node('b', 'assistant', '', { content: { content_type: 'thoughts', thoughts: [{ content: 'Hmm' }] } }),
        d: node('c', 'assistant', 'Likes figs', { recipient: 'bio' }),
        e: node('d', 'tool', 'Saved', { author: { role: 'tool', name: 'bio' } }),
        f: node(
          'e',
          'assistant',
          '\ue200entity\ue202["city","Oslo"]\ue201 is cold\ue200cite\ue202t0\ue201【3†source】.\ue204',
        ),
      },
    });
    expect(said(messages)).toEqual([
      ['system', [{ type: 'context', text: 'Be brief' }]],
      [
        'user',
        [
          { type: 'text', text: 'Spoken' },
          { type: 'file', mediaType: 'image/*' },
        ],
      ],
      ['assistant', [{ type: 'reasoning', text: 'Hmm' }]],
      ['assistant', [{ type: 'tool-call', toolName: 'bio', input: 'Likes figs' }]],
      ['tool', [{ type: 'tool-result', toolName: 'bio', output: 'Saved' }]],
      ['assistant', 'Oslo is cold.'],
    ]);
  });

  it('honours "do not remember"', async () => {
    const { sessions, warnings } = await read([
      { ...chatGptChat('Gift'), is_do_not_remember: true },
      chatGptChat('Bus'),
    ]);
    expect(sessions.map(({ title }) => title)).toEqual(['Bus']);
    expect(warnings).toEqual([expect.stringMatching(/"Gift".*do not remember/)]);
  });
});

describe('Claude.ai', () => {
  it('reads blocks or text, never both, and counts blank conversations once', async () => {
    const chat_messages = [
      {
        uuid: 'a',
        sender: 'human',
        text: 'Read this',
        attachments: [{ file_name: 'a.txt', extracted_content: 'Rye' }],
      },
      {
        uuid: 'b',
        sender: 'assistant',
        text: 'Hmm Here',
        content: [
          { type: 'thinking', thinking: 'Hmm' },
          { type: 'text', text: 'Here <antArtifact title="Loaf">Knead</antArtifact>' },
        ],
      },
    ];
    const blanks = [{ chat_messages: [] }, { chat_messages: [{ sender: 'human', text: '' }] }];
    const { messages, warnings } = await read([...blanks, { uuid: 'c', chat_messages }]);
    expect(messages.map(({ content }) => content)).toEqual([
      [
        { type: 'text', text: 'Read this' },
        { type: 'file', name: 'a.txt', text: 'Rye' },
      ],
      [
        { type: 'reasoning', text: 'Hmm' },
        { type: 'text', text: 'Here' },
        { type: 'tool-call', toolName: 'artifacts', input: { title: 'Loaf', content: 'Knead' } },
      ],
    ]);
    expect(warnings).toEqual(['skipped 2 of 3 conversations as blank']);
  });

  it('follows the current leaf past an edited first prompt', async () => {
    const root = '00000000-0000-4000-8000-000000000000';
    const chat_messages = [
      ['a', root],
      ['b', 'a'],
      ['c', root],
    ].map(([uuid, parent_message_uuid]) => ({ uuid, parent_message_uuid, sender: 'human', text: uuid }));
    const live = async (fields: object) =>
      (await read({ chat_messages, ...fields })).messages.filter((message) => !message.superseded).map(({ id }) => id);
    expect(await live({ current_leaf_message_uuid: 'b' })).toEqual(['a', 'b']);
    expect(await live({})).toEqual(['c']);
  });
});

describe('SillyTavern', () => {
  it('keeps hidden turns, swipes and summaries, in the zone of the file', async () => {
    const chat = jsonl(
      { user_name: 'unused', character_name: 'unused', chat_metadata: {} },
      { name: 'Pilot', is_user: true, is_system: true, mes: 'Land?', send_date: 'June 5, 2024 2:58pm' },
      {
        name: 'Tower',
        is_user: false,
        mes: 'Yes',
        swipes: ['No', 'Yes'],
        swipe_id: 1,
        send_date: '05/06/2024',
        extra: { memory: 'Cleared.' },
      },
    );
    const { events, warnings } = await read(chat, 'chats/Landing.jsonl', 'Europe/Oslo');
    expect(events.slice(0, -1)).toEqual([
      { type: 'session', session: { source: 'sillytavern', title: 'Landing', rewritten: true } },
      {
        type: 'message',
        message: { role: 'user', name: 'Pilot', content: 'Land?', createdAt: '2024-06-05T12:58:00.000Z' },
      },
      { type: 'message', message: { role: 'assistant', name: 'Tower', content: 'No', superseded: true } },
      { type: 'message', message: { role: 'assistant', name: 'Tower', content: 'Yes' } },
      { type: 'summary', summary: { text: 'Cleared.' } },
    ]);
    expect(warnings).toEqual([expect.stringContaining('"05/06/2024"')]);
  });

  it('reads a group chat without a header', async () => {
    expect(said((await read(jsonl({ name: 'Pilot', is_user: true, mes: 'Hi' }))).messages)).toEqual([['user', 'Hi']]);
  });
});
