import { aiSdk } from './ai-sdk.ts';
import { anthropic } from './anthropic.ts';
import type { FormatName, MessageFormat } from './format.ts';
import { openai } from './openai.ts';

export const formats: Record<FormatName, MessageFormat> = { openai, anthropic, 'ai-sdk': aiSdk };
