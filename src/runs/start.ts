import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import { requirePrice } from './caps.ts';
import type { RunSpec } from './run.ts';
import { reachRun } from './reach.ts';
import { priced } from './spending.ts';

export interface RunOrder {
  id: string;
  /** Null for a run that a script started with the admin token. */
  ownerId: string | null;
  suiteId?: string;
  createdAt: number;
  spec: RunSpec;
}

/** Once this resolves, the run is stored and will reach a verdict. Starting a given `id` again changes nothing. */
export async function startRun(
  env: Env,
  spec: RunSpec,
  { id = randomId(), ...origin }: Pick<RunOrder, 'ownerId' | 'suiteId'> & { id?: string },
): Promise<string> {
  const pricedSpec = spec.model ? { ...spec, model: await priced(env, spec.model) } : spec;
  if (pricedSpec.model) await requirePrice(env, pricedSpec.model);
  const order: RunOrder = { id, ...origin, createdAt: Date.now(), spec: pricedSpec };
  if (await reachRun(env, id, (run) => run.start(JSON.stringify(order)))) return id;
  throw new Refusal('The queue is full (MOLT_QUEUE_LENGTH). Try again when some runs have ended.', 429);
}
