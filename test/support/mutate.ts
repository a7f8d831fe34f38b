import fc from 'fast-check';

/** `THREADKEEP_FUZZ_SCALE=50 THREADKEEP_FUZZ_SEED=2` makes a longer run, on other inputs. */
export const fuzzing = (runs: number) => ({
  seed: Number(process.env.THREADKEEP_FUZZ_SEED ?? 1),
  numRuns: runs * Number(process.env.THREADKEEP_FUZZ_SCALE ?? 1),
});

export const oddStrings = [
  ...['', ' ', '\0', 'a\0b', '\ud800', '\n', "'; --", '"', '\\', '%', '%zz', '(', '*', '成语', '🙂', 'x'.repeat(600)],
  ...['__proto__', 'constructor', 'toString', '-1', '1e999', 'NaN', '0000-00-00', '9999-12-31T23:59:59-23:59'],
  ...['+275760-09-13T00:00:00Z', '-271821-04-20T00:00:00Z', '999999999 years ago', '+99:99'],
];
const oddValues = [
  ...oddStrings,
  ...[null, true, false, 0, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 1e308, -1e308, [], {}, [null], [[]], [{}]],
  ...[{ type: 'text' }, [{ type: 'text', text: 1 }], { toString: 1 }, [{ type: 'tool_use' }], { role: 'user' }],
];

function places(value, found = []) {
  if (typeof value !== 'object' || value === null) return found;
  for (const key of Object.keys(value)) {
    found.push([value, key]);
    places(value[key], found);
  }
  return found;
}

const pick = fc.noBias(fc.nat());
export const mutations = fc.array(fc.record({ how: pick, where: pick, what: pick }), { minLength: 1, maxLength: 4 });

/** A copy with values removed, made odd, or taken from elsewhere in it, which makes cycles of ids. */
export function mutateJson(original, changes) {
  const value = structuredClone(original);
  for (const { how, where, what } of changes) {
    const all = places(value);
    if (all.length === 0) break;
    const [parent, key] = all[where % all.length];
    const [donor, donorKey] = all[what % all.length];
    if (how % 4 === 0) Array.isArray(parent) ? parent.splice(Number(key), 1) : delete parent[key];
    else parent[key] = structuredClone(how % 4 === 1 ? donor[donorKey] : oddValues[what % oddValues.length]);
  }
  return value;
}

/** A copy that is cut short, has a byte changed, or has a stretch dropped or doubled. */
export function mutateBytes(original: Buffer, changes) {
  return changes.reduce((bytes, { how, where, what }) => {
    const at = where % (bytes.length + 1);
    const [head, stretch, tail] = [bytes.subarray(0, at), bytes.subarray(at, at + (what % 80)), bytes.subarray(at)];
    const ways = [
      [head],
      [head, Buffer.of(what % 256), tail.subarray(1)],
      [head, tail.subarray(stretch.length)],
      [head, stretch, tail],
      [head, Buffer.from(oddStrings[what % oddStrings.length]), tail],
    ];
    return Buffer.concat(ways[how % ways.length]);
  }, original);
}
