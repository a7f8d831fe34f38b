import type { EntryRow } from '../../archive/tables.ts';

const HARMLESS = { kind: 'message', role: 'user', name: null, content: '"A plain sentence."' } as const;

/**
 * Finds, by bisection, the entries that always fail to index while a harmless one succeeds.
 * Throws if that fails too, as it does with a broken model: then no entry is to blame.
 */
export async function findFailingEntries(
  entries: EntryRow[],
  dryRun: (entries: EntryRow[]) => Promise<unknown>,
): Promise<EntryRow[]> {
  const fails = (some: EntryRow[]): Promise<boolean> =>
    dryRun(some).then(
      () => false,
      () => true,
    );
  const [first] = entries;
  if (!first || !(await fails(entries))) return [];
  await dryRun([{ ...first, ...HARMLESS }]);
  if (entries.length === 1) return (await fails(entries)) ? entries : [];
  const half = Math.ceil(entries.length / 2);
  const early = await findFailingEntries(entries.slice(0, half), dryRun);
  return [...early, ...(await findFailingEntries(entries.slice(half), dryRun))];
}
