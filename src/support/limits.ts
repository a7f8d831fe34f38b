/** Past these a request is refused. `docs/api.md` lists them. */
export const limits = {
  jsonBodyBytes: 64 * 2 ** 20,
  uploadBytes: 16 * 2 ** 30,
  jsonDepth: 200,
  jsonValues: 3_000_000,
  messagesPerRequest: 200_000,
  /** A list of messages is read and stored in batches, which end at this many messages or bytes. */
  batchMessages: 200,
  batchBytes: 250_000,
  idLength: 512,
  queryLength: 20_000,
  draftLength: 100_000,
  filterValues: 200,
  spacesPerKey: 1000,
  pins: 1000,
  pinLength: 100_000,
  injectedFiles: 1000,
  /** An import reports this many warnings, and counts the rest. */
  warnings: 200,
} as const;
