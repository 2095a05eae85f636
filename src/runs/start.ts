import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { randomId } from '#core/random.ts';
import type { HealSpec } from '#heal/state.ts';

/** Every kind of run that a Run Durable Object drives. */
export type RunSpec = HealSpec;

export interface RunOrder {
  id: string;
  /** Null for a run that a script started with the admin token. */
  ownerId: string | null;
  createdAt: number;
  spec: RunSpec;
}

/** Once this resolves, the run is stored and will reach a verdict. */
export async function startRun(env: Env, spec: RunSpec, ownerId: string | null): Promise<string> {
  const order: RunOrder = { id: randomId(), ownerId, createdAt: Date.now(), spec };
  if (await env.RUN.getByName(order.id).start(JSON.stringify(order))) return order.id;
  throw new Refusal(`${LIMITS.queue} runs are already waiting. Try again when some have ended.`, 429);
}
