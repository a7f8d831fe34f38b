// A scripted agent that publishes chapters. A real one would hand `brief.text` to its model; this one reads the items.

import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from 'threadkeep/client';

const [url, project, sessionId] = process.argv.slice(2);
const memory = createClient({ url });
const log = (role, content) => memory.appendMessages(sessionId, { project, messages: [{ role, content }] });
const chapterIn = (text) => /\S+\.md/.exec(text)?.[0];

// All that it knows of earlier runs comes from this one call.
const brief = await memory.resume({ project, maxTokens: 800 });
if (brief.text) console.log(`${brief.text}\n`);
const texts = (section) => brief.items.filter((item) => item.section === section).map(({ text }) => text);
const published = texts('recent')
  .filter((text) => text.startsWith('Published'))
  .map(chapterIn);
const rules = texts('instructions');
let next = brief.checkpoint
  ? texts('next').filter((step) => !published.includes(chapterIn(step)))
  : readdirSync(join(project, 'chapters'))
      .sort()
      .map((name) => `Publish ${name}`);

for (let steps = 0; ; steps++) {
  // It saves only now and then, so the last steps before a crash are in the log alone.
  if (steps % 2 === 0 || next.length === 0) {
    const doing = next.length > 0 ? 'Publishing the handbook, a chapter at a time' : 'The handbook is published';
    await memory.saveCheckpoint('handbook', { sessionId: steps > 0 ? sessionId : undefined, project, doing, next });
  }
  if (next.length === 0) break;

  process.send('your turn');
  const [said] = await once(process, 'message');
  if (said) {
    await log('user', said);
    rules.push(said);
  }

  const chapter = chapterIn(next[0]);
  const isBarred = rules.some((rule) => /^never/i.test(rule) && rule.includes(chapter));
  if (!isBarred) appendFileSync(join(project, 'handbook.md'), readFileSync(join(project, 'chapters', chapter)));
  const report = isBarred ? `Left out ${chapter}, as you asked.` : `Published ${chapter}.`;
  await log('assistant', report);
  console.log(`${sessionId}: ${report}`);
  next = next.slice(1);
}
process.disconnect();
