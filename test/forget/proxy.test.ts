import { expect, test } from 'vitest';
import { archived, chatWith, sharedProxy, textOf } from '../support/proxy.ts';
import { filesHolding, user } from '../support/service.ts';

const proxy = sharedProxy({ proxyWindow: 4000 });
const { service } = proxy;

test.each(['message', 'session', 'space'])(
  'a proxied chat goes on in one session after its %s is deleted',
  async (space) => {
    const marker = `zq${space}7x`;
    const send = chatWith(service, { format: 'openai', space });
    const history = [];
    const sessions = async () => (await service.call('GET', `${space}/sessions`)).body.sessions;
    async function say(text: string) {
      proxy.mock.script = () => ({ text: `Reply ${history.length}` });
      history.push(user(text));
      history.push((await send(history)).message);
      await expect
        .poll(async () => textOf((await archived(service, (await sessions())[0].id, space)).at(-1)))
        .toBe(textOf(history.at(-1)));
    }
    await say(`The word is ${marker}.`);
    await say('Second');
    const [{ id: sessionId }] = await sessions();
    const [{ id: messageId }] = await archived(service, sessionId, space);
    const target = { message: { sessionId, messageId }, session: { sessionId }, space: { everything: true } }[space];
    await service.call('POST', `${space}/deletions?wait=true`, target);
    await say('Third');
    await say('Fourth');
    expect(await sessions()).toMatchObject([{ messageCount: space === 'message' ? 7 : 4 }]);
    expect(filesHolding(service.data, marker)).toEqual([]);
  },
);
