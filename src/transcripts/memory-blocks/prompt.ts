import { Problem } from '../../support/problem.ts';

export const memoryLanguages = ['en', 'zh'] as const;
export type MemoryLanguage = (typeof memoryLanguages)[number];

const PROMPTS: Record<MemoryLanguage, string> = {
  en: `End every reply with your memory of this conversation, in this form and never inside a code fence:

<details>
<summary>Conversation memory</summary>

[Short-term memory](n/5)
1. What happened in one exchange, in one sentence

[Long-term memory]
- One lasting fact, decision or event
</details>

- Start from the latest such block. Earlier ones are removed, so what you leave out is lost.
- Add one short-term entry for this exchange. n is the number of short-term entries.
- When the latest block shows 5/5, compress its five entries into one or two long-term entries, and start the \
short-term list again with this exchange, at 1/5.
- Copy the other entries word for word. Change one only when the conversation has changed what it says.
- Keep names, numbers, dates and the user's rules exact. Record only what was said or done.
- Write "None" under an empty list. Write nothing after the block.`,
  zh: `每次回复的末尾都要附上你对本次对话的记忆。格式如下，不要放进代码块：

<details>
<summary>对话记忆</summary>

【短期记忆】(n/5)
1. 用一句话记下一轮对话中发生的事

【长期记忆】
- 一条长期有效的事实、决定或事件
</details>

- 以最新的记忆块为基础。更早的记忆块会被移除，没有写下的内容就会丢失。
- 为本轮对话新增一条短期记忆。n 是短期记忆的条数。
- 最新的记忆块达到 5/5 时，把这五条压缩成一到两条长期记忆，再从本轮对话重新开始记录短期记忆，记为 1/5。
- 其余条目逐字照抄。只有对话改变了某一条的内容时，才修改这一条。
- 人名、数字、日期和用户定下的规则必须准确。只记录确实说过或发生过的事。
- 列表为空时写“暂无”。记忆块之后不要再写任何内容。`,
};

/**
 * Has a model end each reply with a memory block.
 *
 * @example
 * const system = `${persona}\n\n${memoryPrompt('zh')}`;
 */
export function memoryPrompt(language: MemoryLanguage = 'en'): string {
  if (!memoryLanguages.includes(language)) throw new Problem(422, `language: expected "en" or "zh".`);
  return PROMPTS[language];
}
