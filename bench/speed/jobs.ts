import { findExactNeighbours } from './exact-search.ts';
import { timeLimit } from './peers/bare-lancedb.ts';
import { timeBareModel } from './peers/bare-model.ts';
import { timeOrama } from './peers/orama.ts';
import { buildSqlite, timeSqlite } from './peers/sqlite.ts';
import { embedPool } from './pool.ts';
import { searchVectorIndex, seed } from './product-internals.ts';

const jobs = {
  embedPool,
  seed,
  buildSqlite,
  findExactNeighbours,
  searchVectorIndex,
  timeSqlite,
  timeLimit,
  timeOrama,
  timeBareModel,
};
export type Jobs = typeof jobs;

process.on('message', async ({ name, args }: { name: keyof Jobs; args: unknown[] }) => {
  process.send?.({ result: await Reflect.apply(jobs[name], undefined, args) });
});
