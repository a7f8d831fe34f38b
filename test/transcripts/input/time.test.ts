import { expect, it } from 'vitest';
import { toIsoTime } from '../../../src/transcripts/input/time.ts';

it.each([
  1717592160,
  '1717592160000',
  '2024-06-05T12:56:00Z',
  '2024-06-05T12:56:00.000123+00:00',
  '2024-06-05 18:26 +0530',
  '2024-06-05 12:56:00 UTC',
  '2024/6/5 14:56',
  'June 5, 2024 2:56pm',
  'Wed, 05 Jun 2024 12:56:00 GMT',
  '2024-6-5@14h56m00s',
  '2024-6-5 @14h 56m 0s 0ms',
])('reads %s', (value) => expect(toIsoTime(value, 'Europe/Oslo')).toBe('2024-06-05T12:56:00.000Z'));

it.each(['05/06/2024', '2024-13-01', '2024-02-30T10:00:00Z', 'June 5, 2024 2:56pm EST', 'soon', 1e30, {}])(
  'does not guess at %s',
  (value) => expect(toIsoTime(value)).toBeUndefined(),
);
