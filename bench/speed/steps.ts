/** `fast` includes resident memory. */
export const steps = ['fast', 'best', 'limit', 'sqlite', 'orama', 'exact', 'writes', 'import', 'indexing'] as const;
export type Step = (typeof steps)[number];
