import { backup } from './backup.ts';
import { baseline, seeds } from './baseline.ts';
import { chain, kv, runMany, runOne } from './code.ts';
import { cold } from './cold.ts';
import { INTERFACES } from './features/index.ts';
import { firstOutput, healOne } from './heal.ts';
import { history } from './history.ts';
import { load, viewers } from './load.ts';
import { memory } from './memory.ts';
import { mutation } from './mutation.ts';
import { overfit } from './overfit.ts';
import { prompt } from './prompt.ts';
import { repairs } from './repairs.ts';
import { suite } from './suite.ts';

export const BENCHMARKS = {
  suite,
  heal: healOne,
  'first-output': firstOutput,
  cold,
  mutation,
  'run-many': runMany,
  'run-one': runOne,
  chain,
  kv,
  memory,
  history,
  load,
  viewers,
  prompt,
  ...INTERFACES,
  backup,
  seeds,
  baseline,
  overfit,
  repairs,
};
