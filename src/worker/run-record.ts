import { endingToShow } from '#auth/access.ts';
import { contenderOf } from '#core/agent/contender.ts';
import { contenderName } from '#core/agent/agent.ts';
import type { Usage } from '#core/agent/usage.ts';
import type { RunEvent } from '#core/receipt/events.ts';
import type { Settings } from '#core/settings/settings.ts';
import type { Ending } from '#core/receipt/verdict.ts';
import { databaseOf } from '#db/client.ts';
import { endRun, recordRun, type NewRun } from '#db/runs.ts';
import { KINDS } from './kinds.ts';
import { seal } from '#runs/seal.ts';
import type { RunOrder } from '#runs/start.ts';
import type { RunProgress } from './run-store.ts';

// What a run leaves in the database, outside its own object.

interface Finished {
  progress: RunProgress;
  events: RunEvent[];
  usage: Usage;
  settings: Settings;
}

function rowOf({ id, ownerId, suiteId, createdAt, spec }: RunOrder, status: NewRun['status']): NewRun {
  const { title, agent } = KINDS[spec.kind].heading(spec);
  return {
    id,
    ownerId,
    suiteId,
    createdAt,
    status,
    title,
    kind: spec.kind,
    agent: agent.name,
    model: agent.model,
    contender: contenderName(agent),
  };
}

export function listRun(env: Env, order: RunOrder, status: 'queued' | 'running'): Promise<void> {
  return recordRun(databaseOf(env), rowOf(order, status));
}

/** Signs and stores the receipt of a run whose verdict is fixed. Resolves to the ending as it shows it. */
export async function storeReceipt(
  env: Env,
  order: RunOrder,
  { progress: { state, phases, ending }, events, usage, settings }: Finished,
): Promise<Ending> {
  const { at, ...found } = ending as NonNullable<RunProgress['ending']>;
  const verdict = endingToShow(order, found);
  const { details, input } = KINDS[order.spec.kind].record(order.spec, state, events);
  const times = { createdAt: new Date(order.createdAt).toISOString(), endedAt: new Date(at).toISOString() };
  const receipt = seal({ id: order.id, ...verdict, ...times, usage, phases }, details, settings);
  await endRun(databaseOf(env), rowOf(order, 'ended'), receipt, {
    input,
    contender: contenderOf(order.spec),
  });
  return verdict;
}
