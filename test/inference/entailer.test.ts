import { beforeAll, expect, test } from 'vitest';
import { type Entail, loadEntailer } from '../../src/inference/entailer.ts';
import { readManifest } from '../../src/inference/manifest.ts';
import { modelDir } from '../support/service.ts';

const manifest = readManifest('nli-deberta-v3-xsmall', 'entailment');
let entail: Entail;
beforeAll(async () => {
  entail = await loadEntailer({ manifest, folder: modelDir, threads: 1, onDownload: () => {} });
}, 300_000);

const moved = 'Mara moved the launch to Friday.';
/** With what PyTorch gives for the float32 checkpoint. The third is long enough for the shared position buckets. */
const reference = [
  [moved, 'The launch is on Monday.', [0, 0.001, 0.999]],
  [moved, 'The launch has a new date.', [0.988, 0.012, 0.001]],
  [`${'The build is slow. '.repeat(40)}Mara fixed the cache.`, 'Mara likes her job.', [0.006, 0.992, 0.002]],
  ['We might keep the old parser for now.', 'The old parser stays.', [0.987, 0.012, 0.001]],
];
const pairs = reference.map(([premise, hypothesis]) => ({ premise, hypothesis }));

test('the converted model gives the probabilities of the float32 checkpoint', async () => {
  const expected = reference.flatMap(([, , probabilities]) => probabilities);
  expect([...(await entail(pairs))]).toEqual(expected.map((value) => expect.closeTo(value, 1)));
});

test('an answer does not depend on the rest of its batch', async () => {
  const [together, alone] = [await entail(pairs), await entail([pairs[3]])];
  expect([...together.subarray(9)]).toEqual([...alone].map((value) => expect.closeTo(value, 2)));
});

test('a premise past the window is cut, and the hypothesis kept', async () => {
  const premise = `${moved} ${'Then they talked about the weather. '.repeat(400)}`;
  const [entailed, , contradicted] = await entail([{ premise, hypothesis: 'Mara did not move the launch.' }]);
  expect(contradicted).toBeGreaterThan(entailed);
});

test('empty texts still give probabilities', async () => {
  expect(await entail([])).toHaveLength(0);
  expect((await entail([{ premise: '', hypothesis: '' }])).reduce((sum, value) => sum + value)).toBeCloseTo(1);
});
