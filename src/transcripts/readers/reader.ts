import type { TranscriptFile } from '../input/transcript-file.ts';
import type { TranscriptEvent } from '../types.ts';

/** Streams one file of a known format. Damage yields a warning, and reading goes on. */
export type Reader = (file: TranscriptFile) => AsyncIterable<TranscriptEvent>;
