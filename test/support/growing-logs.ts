/** Writes the logs that each agent would leave after a list of moves. */
export const moves = ['turn', 'tools', 'again', 'rewind', 'compact', 'title', 'odd', 'late'] as const;
export type Move = (typeof moves)[number];

function clock() {
  let tick = 0;
  return () => new Date(Date.UTC(2026, 0, 5) + ++tick * 1000).toISOString();
}

function claudeCode(id: string, script: Move[]) {
  const [now, lines, turnStarts] = [clock(), [] as object[], [] as (string | null)[]];
  let leaf: string | null = null;
  let sessionId = script[0] === 'odd' ? `${id}-resumed` : id;
  const add = (type: string, rest: object) => {
    const uuid = `u${lines.length}`;
    lines.push({ type, uuid, parentUuid: leaf, sessionId, cwd: '/work/app', timestamp: now(), ...rest });
    leaf = uuid;
  };
  const say = (content: unknown, rest = {}) => add('user', { message: { content }, ...rest });
  const reply = (n: string, block: object, output_tokens = 1) =>
    add('assistant', { message: { id: n, model: 'm', content: [block], usage: { input_tokens: 9, output_tokens } } });
  const queue = (operation: string, content?: string) =>
    lines.push({ type: 'queue-operation', operation, content, sessionId, timestamp: now() });
  const call = (n: string) => reply(n.slice(0, -1), { type: 'tool_use', id: n, name: 'Read', input: {} }, 5);
  const result = (n: string) => say([{ type: 'tool_result', tool_use_id: n, content: `read ${n}` }]);
  script.forEach((move, n) => {
    if (move === 'rewind') leaf = turnStarts.at(-1 - (n % 4)) ?? leaf;
    if (move === 'compact') {
      add('system', { subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: leaf });
      say(`gist ${n}`, { isCompactSummary: true });
    }
    if (move === 'title')
      lines.push(n % 2 ? { type: 'ai-title', aiTitle: `t${n}` } : { type: 'custom-title', customTitle: `t${n}` });
    if (move === 'late') queue(n % 3 ? 'dequeue' : 'popAll');
    turnStarts.push(leaf);
    say(move === 'again' || move === 'late' ? 'continue' : `café question ${n}`);
    if (move === 'odd') queue('enqueue', 'continue');
    reply(`m${n}`, { type: 'thinking', thinking: 'hmm' });
    if (move === 'tools') for (const step of [call, result]) for (const part of 'ab') step(`m${n}${part}`);
    reply(move === 'tools' ? `m${n}-end` : `m${n}`, { type: 'text', text: `answer ${n}` }, 7);
    sessionId = id;
  });
  return lines;
}

function codex(id: string, script: Move[]) {
  const [now, lines] = [clock(), [] as object[]];
  const add = (type: string, payload: object) => lines.push({ timestamp: now(), type, payload });
  const item = (role: string, text: string) => add('response_item', { type: 'message', role, content: [{ text }] });
  let total = 0;
  const tokens = (more = 1) => {
    total += more;
    const info = { total_token_usage: { total }, last_token_usage: { input_tokens: total, output_tokens: 2 } };
    add('event_msg', { type: 'token_count', info });
  };
  add('session_meta', { id, cwd: '/work/app', timestamp: now() });
  script.forEach((move, n) => {
    if (move === 'rewind') add('event_msg', { type: 'thread_rolled_back', num_turns: 1 + (n % 4) });
    if (move === 'compact') add('compacted', { message: `gist ${n}` });
    if (move === 'title') add('event_msg', { type: 'thread_name_updated', thread_name: `t${n}` });
    if (move !== 'again') add('turn_context', { turn_id: `turn${n}`, model: n % 3 ? undefined : `m${n}` });
    const prompt = move === 'again' ? 'continue' : `café question ${n}`;
    item('user', prompt);
    add('event_msg', { type: 'user_message', message: prompt });
    add('response_item', { type: 'reasoning', summary: [{ text: move === 'odd' ? '' : `hmm ${n}` }] });
    tokens(0);
    if (move === 'tools') {
      add('response_item', { type: 'function_call', call_id: `c${n}`, name: 'shell', arguments: '{}' });
      tokens();
      add('response_item', { type: 'function_call_output', call_id: `c${n}`, output: `ran ${n}` });
    }
    add('event_msg', { type: 'agent_message', message: `answer ${n}` });
    if (move === 'late') tokens();
    item('assistant', move === 'odd' ? `answer ${n} <cite/>` : `answer ${n}`);
    tokens();
    add('event_msg', { type: 'task_complete' });
  });
  return lines;
}

function pi(id: string, script: Move[]) {
  const now = clock();
  const lines: object[] = [{ type: 'session', version: 3, id, cwd: '/work/app', timestamp: now() }];
  const turnEnds: string[] = [];
  let leaf: string | null = null;
  const add = (type: string, rest: object) => {
    lines.push({ type, id: `e${lines.length}`, parentId: leaf, timestamp: now(), ...rest });
    leaf = `e${lines.length - 1}`;
  };
  const say = (role: string, content: unknown, rest = {}) => add('message', { message: { role, content, ...rest } });
  script.forEach((move, n) => {
    if (move === 'rewind') leaf = turnEnds.at(-2 - (n % 4)) ?? leaf;
    if (move === 'compact') add('compaction', { summary: `gist ${n}`, firstKeptEntryId: turnEnds.at(-1) });
    if (move === 'title') add('session_info', { name: `t${n}` });
    say('user', move === 'again' ? 'continue' : `café question ${n}`);
    if (move === 'tools') {
      say('assistant', [{ type: 'toolCall', id: `c${n}`, name: 'read', arguments: {} }]);
      say('toolResult', `read ${n}`, { toolCallId: `c${n}`, toolName: 'read' });
    }
    say('assistant', move === 'odd' ? 'NO_REPLY' : `answer ${n}`, { model: 'm', usage: { input: 9, output: n } });
    if (move === 'late') say('assistant', `answer ${n}`, { model: 'delivery-mirror' });
    turnEnds.push(String(leaf));
  });
  return lines;
}

function geminiCli(id: string, script: Move[]) {
  const now = clock();
  const lines: object[] = [{ sessionId: id, projectHash: 'p', startTime: now() }];
  const said: { id: string }[] = [];
  const add = (message: { id: string; type: string; content: string }) => {
    said.push({ timestamp: now(), ...message } as { id: string });
    lines.push(said.at(-1) as object, { $set: { lastUpdated: now() } });
  };
  script.forEach((move, n) => {
    if (move === 'rewind') lines.push({ $rewindTo: said.at(-2 - 2 * (n % 4))?.id ?? 'none' });
    if (move === 'compact') {
      const summary = { id: `s${n}`, type: 'user', timestamp: now(), content: `<state_snapshot>${n}</state_snapshot>` };
      lines.push({ $set: { messages: [summary, ...said.slice(-2)] } });
    }
    if (move === 'title') lines.push({ $set: { summary: `t${n}` } });
    if (move === 'late' && said[1]) lines.push({ ...said[1], content: `rewritten ${n % 2}` });
    add({ id: `q${n}`, type: 'user', content: move === 'again' ? 'continue' : `café question ${n}` });
    add({ id: `a${n}`, type: 'gemini', content: move === 'odd' ? '' : `answer ${n}` });
    const toolCalls = [{ id: `c${n}`, name: 'ls', result: [{ functionResponse: { response: { output: `f${n}` } } }] }];
    if (move === 'tools' || move === 'odd') lines.push({ ...said.at(-1), toolCalls, tokens: { input: 9, output: 2 } });
  });
  return lines;
}

export const agentLogs = { 'Claude Code': claudeCode, Codex: codex, pi, 'Gemini CLI': geminiCli };
