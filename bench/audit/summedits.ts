import { readFileSync } from 'node:fs';
import { checkClaims } from '../../dist/audit/claims/check-claims.js';
import type { AuditTools } from '../../dist/audit/types.js';
import { mean } from '../statistics.ts';

interface Item {
  domain: string;
  source: string;
  summary: string;
  consistent: boolean;
}

/** For each domain, the mean of the shares of consistent and of inconsistent summaries that were called right. */
export async function balancedAccuracies(file: string, tools: AuditTools): Promise<Record<string, number>> {
  const lines = new TextDecoder().decode(readFileSync(file)).split('\n');
  const called: (Item & { faithful: boolean })[] = [];
  for (const item of lines.filter((line) => line.trim()).map((line): Item => JSON.parse(line))) {
    const { faithful } = await checkClaims([{ id: 'source', role: 'user', content: item.source }], item.summary, tools);
    called.push({ ...item, faithful });
  }
  const rightShare = (domain: string, consistent: boolean): number =>
    mean(
      called
        .filter((item) => item.domain === domain && item.consistent === consistent)
        .map(({ faithful }) => Number(faithful === consistent)),
    );
  const domains = [...new Set(called.map(({ domain }) => domain))].sort();
  return Object.fromEntries(
    domains.map((domain) => [domain, (rightShare(domain, true) + rightShare(domain, false)) / 2]),
  );
}
