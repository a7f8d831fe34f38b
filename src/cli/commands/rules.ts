import type { Rule, RuleListQuery, RuleScope } from '../../features/rules/schemas.ts';
import { groupBy } from '../../support/group-by.ts';
import type { CommonFlags } from '../flags.ts';
import { projectFilter } from '../project-filter.ts';
import { withConnection } from '../service/with-connection.ts';
import { commandLine } from '../terminal/command-line.ts';
import { formatCount, type TimeFormat, timeFormat } from '../terminal/format.ts';
import { block, joinDetails } from '../terminal/layout.ts';
import { paint, print, printJson, tell } from '../terminal/output.ts';
import { plainLine, plainText } from '../terminal/plain-text.ts';

function renderRule(rule: Rule, time: TimeFormat, flags: CommonFlags): string {
  const { status, inBriefs, count, replacedBy, factId } = rule;
  const details = [status, factId && `fact ${factId}`, inBriefs && 'in briefs', `said ${formatCount(count, 'time')}`];
  const sources = rule.sources
    .slice(0, 3)
    .map(({ sessionId, messageId }) => commandLine('show', flags, { from: messageId }, sessionId));
  return [
    `${paint('bold', rule.id)} ${joinDetails([...details, time(rule.lastSaidAt)])}`,
    block(rule.text),
    ...(replacedBy ? [block(`Replaced on ${time(replacedBy.createdAt)} by: ${replacedBy.text}`)] : []),
    ...sources.map((command) => paint('dim', `  ${command}`)),
  ].join('\n');
}

export function listRules(flags: CommonFlags & RuleListQuery): Promise<void> {
  const { project, status } = flags;
  return withConnection(flags, async (connection) => {
    const list = await connection.call((client) =>
      client.listRules({ status, project: project && projectFilter(project) }),
    );
    if (flags.json) return printJson(list);
    if (list.rules.length === 0)
      return tell(`No rule was found${project || status ? ' that matches' : ''} in the space "${connection.space}".`);
    const time = timeFormat(connection.settings.timeZone);
    const sections = [...groupBy(list.rules, ({ repository }) => repository)].flatMap(([repository, rules]) => [
      paint('bold', `${plainLine(repository)}: ${formatCount(rules.length, 'rule')}`),
      ...rules.map((rule) => renderRule(rule, time, flags)),
    ]);
    print(sections.join('\n\n'));
  });
}

export function decideRule(method: 'acceptRule' | 'dismissRule', id: string, flags: CommonFlags): Promise<void> {
  return withConnection(flags, async (connection) => {
    const rule = await connection.call((client) => client[method](id));
    if (flags.json) return printJson(rule);
    print(renderRule(rule, timeFormat(connection.settings.timeZone), flags));
  });
}

export function printMarkdown(flags: CommonFlags & RuleScope): Promise<void> {
  const project = flags.project && projectFilter(flags.project);
  return withConnection(flags, async (connection) => {
    const result = await connection.call((client) => client.rulesAsMarkdown({ project }));
    if (flags.json) return printJson(result);
    if (result.markdown === '') return tell('No rule is accepted yet. List them with `threadkeep rules`.');
    print(plainText(result.markdown).trimEnd());
  });
}
