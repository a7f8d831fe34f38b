import { createContext, type ReactNode, type RefCallback, use } from 'react';
import { useAddress } from '../shell/address.ts';
import { Markdown, type MarkProps } from '../text/markdown.tsx';
import { type Claim, MARKS } from './verdicts.tsx';

const Claims = createContext<Claim[]>([]);

/** The selection is part of the address, so a finding can be shared. */
export function useSelect(): (kind: 'claim' | 'omission', index?: number) => void {
  const { change } = useAddress();
  const none = { claim: undefined, omission: undefined, evidence: undefined };
  return (kind, index) => change({ ...none, [kind]: index?.toString() }, { replace: true });
}

export const bringIntoView: RefCallback<HTMLElement> = (element) => {
  element?.scrollIntoView({ block: 'nearest' });
};

function ClaimMark({ index, isFirst, children }: MarkProps): ReactNode {
  const { verdict, text } = use(Claims)[index] as Claim;
  const select = useSelect();
  const isSelected = useAddress().params.claim === String(index);
  const { Icon, label } = MARKS[verdict];
  // Markdown may cut a claim into pieces. The first stands for all of them.
  const control = isFirst && {
    role: 'button',
    tabIndex: 0,
    'aria-label': `${label}: ${text}`,
    'aria-pressed': isSelected,
    ref: isSelected ? bringIntoView : undefined,
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a button element cannot wrap across lines.
    <span
      className="claim"
      data-verdict={verdict}
      data-selected={isSelected || undefined}
      {...control}
      onClick={() => select('claim', index)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        select('claim', index);
      }}
    >
      {isFirst && <Icon />}
      {children}
    </span>
  );
}

export function MarkedSummary({ text, claims }: { text: string; claims?: Claim[] }): ReactNode {
  return (
    <Claims value={claims ?? []}>
      <Markdown text={text} ranges={claims} Mark={ClaimMark} />
    </Claims>
  );
}
