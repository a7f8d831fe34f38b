const SUBJECTS = ['The gardener', 'Our landlord', 'The night nurse', 'A new supplier', 'The choir', 'My accountant'];
const VERBS = ['postponed', 'approved', 'questioned', 'measured', 'cancelled', 'photographed', 'insured', 'repaired'];
const OBJECTS = ['the roof', 'a ferry booking', 'the spring budget', 'two bicycles', 'the backup server', 'a mural'];
const REASONS = ['because of the storm', 'before the audit', 'to save money', 'after a long call', 'against advice'];

export type Random = () => number;

/** Lehmer's generator, from 0 to 1. */
export function seeded(seed: number): Random {
  let state = (seed * 7_654_321 + 1) % 2_147_483_647;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function sentences(random: Random, count: number): string {
  const pick = (words: string[]): string | undefined => words[Math.floor(random() * words.length)];
  return Array.from({ length: count }, () => `${[SUBJECTS, VERBS, OBJECTS, REASONS].map(pick).join(' ')}.`).join(' ');
}
