import { CircleCheck, CircleDashed, CircleHelp, CircleMinus, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Audit, AuditInfo } from '../../features/audits/schemas.ts';

type Unchecked = Audit['unchecked'][number] & { verdict: 'unchecked'; confidence?: undefined };

export type Claim = Audit['claims'][number] | Unchecked;
type Tally = AuditInfo['counts'] & { unchecked: number };

/** Every claim, with a verdict or without, in the summary's order. */
export function claimsOf({ claims, unchecked }: Audit): Claim[] {
  return [...claims, ...unchecked.map((claim) => ({ ...claim, verdict: 'unchecked' as const }))].sort(
    (a, b) => a.start - b.start,
  );
}

export type Omission = Audit['omissions'][number];

/** Each has its own word, icon and underline, so none is told by colour alone. */
export const MARKS = {
  contradicted: { label: 'Contradicted', tone: 'bad', Icon: CircleX },
  unsupported: { label: 'Unsupported', tone: 'warn', Icon: CircleHelp },
  supported: { label: 'Supported', tone: 'good', Icon: CircleCheck },
  unchecked: { label: 'Unchecked', tone: undefined, Icon: CircleMinus },
  omissions: { label: 'Left out', tone: 'info', Icon: CircleDashed },
} as const;

/** The call weighs all claims, so a summary can pass with a few that are marked. */
export const callOf = (faithful: boolean): string => (faithful ? 'Likely faithful' : 'Likely unfaithful');

export function VerdictTag({ of, children }: { of: keyof typeof MARKS; children?: ReactNode }): ReactNode {
  const { label, tone, Icon } = MARKS[of];
  return (
    <span className="tag" data-tone={tone}>
      <Icon /> {children ?? label}
    </span>
  );
}

export function Counts({ counts }: { counts: Tally }): ReactNode {
  return (Object.keys(MARKS) as (keyof typeof MARKS)[])
    .filter((name) => counts[name] > 0)
    .map((name) => (
      <VerdictTag key={name} of={name}>
        {counts[name]} {MARKS[name].label.toLowerCase()}
      </VerdictTag>
    ));
}

export function countsOf({ claims, unchecked, omissions, moreOmissions }: Audit): Tally {
  const counts = {
    supported: 0,
    contradicted: 0,
    unsupported: 0,
    unchecked: unchecked.length,
    omissions: omissions.length + moreOmissions,
  };
  for (const { verdict } of claims) counts[verdict]++;
  return counts;
}
