import { z } from 'zod';

export const readInput = z.object({
  id: z.string().optional().describe('The message to start at. Leave it out to start at the first.'),
  offset: z.int().min(0).optional().describe('The character of that message to start at.'),
});

export const grepInput = z.object({
  text: z.string().min(1).max(200).describe('Literal text, in any case. Not a regular expression.'),
  role: z.enum(['user', 'assistant', 'tool']).optional().describe('Search only the messages of this role.'),
  page: z.int().min(1).optional(),
});

export type ReadInput = z.infer<typeof readInput>;
export type GrepInput = z.infer<typeof grepInput>;
