import { sum } from 'simple-statistics';
import { NO_USAGE } from '#core/agent/usage.ts';
import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import { sha256 } from '#core/receipt/signing.ts';
import { Halt, type Reason } from '#core/receipt/verdict.ts';
import { databaseOf } from '#db/client.ts';
import { findRun, readDocument } from '#db/runs.ts';
import { inferenceOf } from '#runs/platform.ts';
import { runEnded } from '#runs/reach.ts';
import { startRun } from '#runs/start.ts';
import { planTrial } from './plan.ts';
import type { SuiteState, SuiteStore } from './store.ts';
import type { Result, SuitePlan, SuiteScenario, Trial } from './types.ts';

const MESSAGE_CHARS = 300;

/** Repeats go last and contenders first, so that a suite which is cut short has still treated all alike. */
export function trialsOf(plan: SuitePlan, scenarios: SuiteScenario[]): Trial[] {
  return Array.from({ length: plan.repeat }, (_, index) => index + 1).flatMap((repeat) =>
    scenarios.flatMap(({ name }, scenario) => {
      // From the name and not the position, so that adding a scenario changes no other's faults.
      const seed = parseInt(sha256(`${plan.seed} ${name} ${repeat}`).slice(0, 8), 16);
      return plan.contenders.map((_, contender): Trial => ({
        scenario,
        contender,
        repeat,
        seed,
        runId: null,
        result: null,
        retried: [],
      }));
    }),
  );
}

/** The result of a trial that has no receipt. */
export function unrun(reason: Reason, message: string): Result {
  return { ...new Halt(reason, clip(message, MESSAGE_CHARS)).ending, attempts: 0, usage: NO_USAGE, ms: 0 };
}

/** Null once the run exists, whether or not it did before. Otherwise the reason that it never will. */
export async function startTrial(
  env: Env,
  suite: SuiteState,
  store: SuiteStore,
  trial: Trial,
): Promise<Result | null> {
  const id = trial.runId as string;
  try {
    const spec = await planTrial(
      await inferenceOf(env),
      suite.plan,
      store.privatePlan(),
      store.entry(trial.scenario),
      trial,
    );
    await startRun(env, spec, { id, ownerId: suite.ownerId, suiteId: suite.id });
    return null;
  } catch (error) {
    // A full queue empties, so that is tried again like any interruption.
    if (!(error instanceof Refusal) || error.status === 429) throw error;
    // The settings have changed since the suite was accepted, perhaps after this run began.
    return (await findRun(databaseOf(env), id)) ? null : unrun('model_unavailable', error.message);
  }
}

export async function resultOf(env: Env, runId: string): Promise<Result> {
  await runEnded(env, runId);
  const json = await readDocument(databaseOf(env), runId, 'receipt');
  if (json === null) return unrun('cancelled', 'The run was deleted before the suite had read its verdict.');
  const { verdict, reason, message, attempts, usage, rules, phases, createdAt, endedAt } = JSON.parse(
    json,
  ) as HealReceipt;
  // Its phases leave out a wait in the queue, which says nothing of the contender.
  const ms = sum(phases.map(({ ms }) => ms)) || Date.parse(endedAt) - Date.parse(createdAt);
  return {
    verdict,
    reason,
    message: clip(message, MESSAGE_CHARS),
    attempts: attempts.length,
    usage,
    ms,
    rules,
  };
}
