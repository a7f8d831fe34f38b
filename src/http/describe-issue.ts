import type { z } from 'zod';

/** How Zod's own messages begin. Any other was written for its field. */
const STOCK_MESSAGE = /^(?:Too big|Too small|Invalid|Unrecognized key)\b/;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

function describeBound(origin: string, bound: string, limit: number | bigint): string {
  const figure = limit.toLocaleString('en');
  if (origin === 'string') return `must have ${bound} ${figure} characters`;
  return origin === 'array' ? `must have ${bound} ${figure} items` : `must be ${bound} ${figure}`;
}

/** What is wrong with a field, in words for the person who filled it in. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  if (!STOCK_MESSAGE.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'too_big':
      return describeBound(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'must not be empty';
      return describeBound(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'invalid_type':
      return issue.message.endsWith('undefined')
        ? 'is missing'
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`;
    case 'unrecognized_keys':
      return `has no field ${issue.keys.map((key) => JSON.stringify(key)).join(' or ')}`;
    default:
      return issue.code === 'invalid_format' && issue.format === 'datetime'
        ? 'must be a time such as 2026-03-01T09:30:00Z'
        : 'is not in a form that is accepted here';
  }
}
