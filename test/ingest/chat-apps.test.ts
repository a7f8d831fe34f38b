import { expect, it } from 'vitest';
import { mayBeTranscript } from '../../src/transcripts/file-names.ts';
import { aiStudioPrompt, chatApps } from '../support/chat-app-samples.ts';
import { sharedService } from '../support/service.ts';
import { zipOf } from '../support/zip-of.ts';

const service = sharedService();
const send = async (space: string, name: string, file: unknown) => {
  const body = file instanceof Uint8Array ? file : JSON.stringify(file);
  return (await service.call('POST', `${space}/imports?name=${name}`, body)).body;
};
async function saidIn(space: string) {
  const { sessions } = (await service.call('GET', `${space}/sessions`)).body;
  expect(sessions).toHaveLength(1);
  return (await service.call('GET', `${space}/sessions/${sessions[0].id}`)).body.messages.map(({ content }) => content);
}

it.each(Object.entries(chatApps))('a later export of %s replaces a regenerated reply', async (space, save) => {
  expect(await send(space, 'monday.json', save(['Black.']))).toMatchObject({ sessions: 1, messages: 2 });
  const later = save(['Black.', 'Green.']);
  expect(await send(space, 'friday.json', later)).toMatchObject({ sessions: 0, messages: 1, warnings: [] });
  expect(await send(space, 'friday.json', later)).toMatchObject({ sessions: 0, messages: 0 });
  expect(await saidIn(space)).toEqual(['Which tea?', 'Green.']);
});

it('finds AI Studio’s prompts in their folder, and adds to one that has grown', async () => {
  const chunks = ['Tea?', 'Green.', 'Cake?'].map((text, index) => ({ role: index % 2 ? 'model' : 'user', text }));
  const drive = (length: number) =>
    zipOf({
      'Google AI Studio/Tea v1.2 notes': JSON.stringify(aiStudioPrompt(...chunks.slice(0, length))),
      'Google AI Studio/cup.png': 'not text',
      'Google AI Studio/applet_access_history.json': '{}',
    });
  expect(await send('studio', 'monday.zip', await drive(2))).toMatchObject({ sessions: 1, warnings: [] });
  expect(await send('studio', 'friday.zip', await drive(3))).toMatchObject({ sessions: 0, messages: 1 });
  expect(await saidIn('studio')).toEqual(['Be brief.', 'Tea?', 'Green.', 'Cake?']);
  const paths = ['G:\\Google AI Studio\\Tea', '/Google AI Studio/cup.png', '/Drive/Tea'];
  expect(paths.map(mayBeTranscript)).toEqual([true, false, false]);
});

it('a bare Open WebUI chat that was stored as a message list is not doubled', async () => {
  const [{ chat }] = chatApps['open-webui'](['Black.', 'Green.']);
  const messages = ['ask', 'reply-1'].map((id) => ({ id, ...chat.history.messages[id] }));
  await send('bare', 'chat.json', { messages });
  expect(await send('bare', 'chat.json', { ...chat, messages })).toMatchObject({ sessions: 0, messages: 1 });
  expect(await saidIn('bare')).toEqual(['Which tea?', 'Green.']);
});
