/** `fast` includes resident memory. */
export const steps = ['fast', 'best', 'sqlite', 'orama', 'exact', 'writes', 'import', 'indexing'] as const;
export type Step = (typeof steps)[number];
