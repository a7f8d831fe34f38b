// A plain program of version 0.1.0, which later versions must still run. Add to it, but change nothing.

const at = (minute) => new Date(Date.UTC(2026, 2, 1, 9, minute)).toISOString();
const said = (id, role, content, minute, more) => ({ id, role, content, createdAt: at(minute), ...more });

export const history = Array.from({ length: 24 }, (_, turn) => ({
  role: turn % 2 ? 'assistant' : 'user',
  content: `Step ${turn} of the greenhouse plan moves bench ${turn} to the north wall. ${'Water it twice a week. '.repeat(12)}`,
}));

async function fillTrip(client) {
  const messages = [
    said('m1', 'user', 'Book the night train to Vienna. Always pick a lower berth.', 0, { name: 'Ines' }),
    said('m2', 'assistant', [{ type: 'tool-call', toolCallId: 'c1', toolName: 'book', input: { train: 'NJ469' } }], 1),
    said('m3', 'tool', [{ type: 'tool-result', toolCallId: 'c1', output: 'Booked coach 12.' }], 2),
    said('m4', 'assistant', 'It leaves on Friday.', 3, {
      model: 'house-model',
      usage: { inputTokens: 90, outputTokens: 9 },
    }),
    said('m5', 'user', '谢谢！The budget is 300 euros.', 4),
  ];
  await client.putSession('trip', {
    title: 'Vienna: by train',
    project: '/projects/travel',
    gitBranch: 'main',
    messages,
  });
  await client.addSummary('trip', { id: 's1', text: 'A train to Venice was booked.' });
  await client.addSummary('trip', { id: 's1', text: 'A night train to Venice was booked.' });
  await client.correctSummary('trip', 's1', { text: 'A night train to Vienna was booked.' });
  messages[3] = { ...messages[3], content: 'It leaves on Saturday.' };
  messages.splice(1, 0, said('m1b', 'user', 'A window would be nice.', 0));
  await client.putSession('trip', { messages });

  const source = { sessionId: 'trip', messageId: 'm1' };
  const berth = await client.saveFact({
    text: 'Ines wants a lower berth.',
    kind: 'preference',
    pinned: true,
    ...source,
  });
  await client.correctFact(berth.id, { text: 'Ines wants an upper berth.', reason: 'It is quieter.' });
  await client.saveFact({ text: 'The budget is 450 euros.', corrects: { sessionId: 'trip', messageId: 'm5' } });
  await client.saveFact({ text: 'It is a sleeper.', corrects: { sessionId: 'trip', summaryId: 's1' } });
  await client.saveFact({ text: 'Receipts go to the blue folder.', project: '/projects/travel' });
  await client.changeFact((await client.saveFact({ text: 'The office is in Graz.' })).id, { retired: true });
  await client.saveCheckpoint('vienna', { doing: 'Booking the train', sessionId: 'trip' });
  await client.saveCheckpoint('vienna', { doing: 'Booking the hotel', next: ['Pay'], sessionId: 'trip' });
}

async function fillContexts(client) {
  const request = { format: 'openai', messages: history, contextWindow: 8000, settings: { keepRecentTokens: 200 } };
  await client.prepareContext('garden', { ...request, pins: [{ text: 'Never move the fig tree.' }] });
  await client.compact('garden', {});
  await client.prepareContext('garden', request);
}

/** Writes something of every kind into the client's space. */
export async function fill(client) {
  await client.putModel({ id: 'house-model', contextWindow: 9000, price: { input: 1, output: 2 } });
  await fillTrip(client);
  await fillContexts(client);
  await client.importFile('# Memory\n\n## Kitchen\n\nThe kettle needs descaling monthly.\n', { name: 'MEMORY.md' });
  await client.putSession('gone', { messages: [said('g1', 'user', 'This is deleted again.', 9)] });
  await client.deleteSession('gone', { wait: true });
  await client.resumeIndexing({ wait: true });
}

const all = async (items) => {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
};
const byId = (a, b) => (a.id < b.id ? -1 : 1);

/** All that a space holds, as its routes give it. */
export async function readBack(client) {
  const sessions = [];
  for (const { id } of (await all(client.iterateSessions())).sort(byId)) {
    const session = await client.getSession(id, { superseded: true });
    const summaries = [];
    for (const summary of session.summaries) {
      const originals = await all(client.iterateOriginals(id, summary.id));
      summaries.push({ ...(await client.getSummary(id, summary.id)), originals });
    }
    sessions.push({ ...session, summaries, context: await client.getContext(id) });
  }
  const facts = [];
  for (const retired of [false, true]) {
    for (const { id } of await all(client.iterateFacts({ retired }))) facts.push(await client.getFact(id));
  }
  const checkpoints = [];
  for (const { name } of (await client.listCheckpoints()).checkpoints) {
    checkpoints.push((await client.getCheckpointHistory(name)).checkpoints);
  }
  return { sessions, facts, checkpoints, models: (await client.listModels({ search: 'house-model' })).models };
}

export const questions = {
  'Which day does it leave? Saturday?': 'It leaves on Saturday.',
  'removing limescale from a teapot': 'The kettle needs descaling monthly.',
  'where do receipts go': 'Receipts go to the blue folder.',
  NJ469: 'NJ469',
};
