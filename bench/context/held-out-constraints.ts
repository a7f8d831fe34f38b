/** Written after the finder was tuned, and never used to change it. */
export const heldOut: string[] = [];
