import { chain, kv, runMany, runOne } from './code.ts';
import { firstOutput, healOne } from './heal.ts';
import { memory } from './memory.ts';
import { suite } from './suite.ts';

export const BENCHMARKS = {
  suite,
  heal: healOne,
  'first-output': firstOutput,
  'run-many': runMany,
  'run-one': runOne,
  chain,
  kv,
  memory,
};
