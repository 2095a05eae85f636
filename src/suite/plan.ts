import { agentInfo, settleContender } from '#agents/contenders.ts';
import type { Model } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { RunOptions } from '#core/api/runs.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { planRun } from '#heal/plan.ts';
import type { HealSpec } from '#heal/state.ts';
import type { Inference } from '#inference/providers.ts';
import { inferenceOf, settingsOf } from '#runs/platform.ts';
import { priced } from '#runs/spending.ts';
import type { ParsedSuiteRequest } from './request.ts';
import type { SuitePlan, Trial } from './types.ts';

/** A scenario as a suite took it. Later edits do not reach the suite. */
export interface Entry {
  scenario: Scenario;
  version: number | null;
}

/** The model that a run with these options would get, at the price that it would pay. */
export async function modelOf(env: Env, options: RunOptions): Promise<Model | null> {
  const model = (await settleContender(await inferenceOf(env), options)).model;
  return model && priced(env, model);
}

export function checkCap({ contenders, maxCostUsd }: Pick<SuitePlan, 'contenders' | 'maxCostUsd'>): void {
  const unpriced = contenders.find(({ priced }) => !priced);
  if (maxCostUsd === null || !unpriced) return;
  throw new Refusal(
    `The price of ${unpriced.model} is unknown, so a spending cap cannot hold. An admin can give it one on the Admin pages; or leave out the cap.`,
  );
}

/** Names every model now, so that a later change of the default cannot swap one mid-suite. */
export async function planSuite(env: Env, request: ParsedSuiteRequest): Promise<SuitePlan> {
  const contenders: SuitePlan['contenders'] = [];
  for (const options of request.contenders) {
    const model = await modelOf(env, options);
    const info = agentInfo({ agent: model ? 'pi' : 'baseline', model, editFormat: 'anchors' });
    if (contenders.some(({ label }) => label === info.label))
      throw new Refusal(`"${info.label}" is listed twice. To run it more than once, raise the repeats.`);
    contenders.push({ ...info, priced: model?.price !== null });
  }
  const plan = {
    name: request.name,
    contenders,
    repeat: request.repeat,
    seed: request.seed ?? 1,
    concurrency: request.concurrency ?? (await settingsOf(env)).MOLT_CONCURRENCY,
    maxCostUsd: request.maxCostUsd ?? null,
    conversation: request.conversation ?? 'kept',
    editFormat: request.editFormat ?? 'anchors',
    start: request.start ?? null,
  };
  checkCap(plan);
  return plan;
}

export function checkSize(scenarios: number, contenders: number, repeat: number): void {
  if (scenarios > LIMITS.suiteScenarios)
    throw new Refusal(`A suite may hold ${LIMITS.suiteScenarios} scenarios at most. Split it.`);
  const runs = scenarios * contenders * repeat;
  if (runs > LIMITS.suiteRuns)
    throw new Refusal(`That makes ${runs} runs, and a suite may hold ${LIMITS.suiteRuns} at most. Split it.`);
}

export async function planTrial(
  inference: Inference,
  { contenders, conversation, editFormat, start }: SuitePlan,
  { scenario, version }: Entry,
  { contender, seed }: Pick<Trial, 'contender' | 'seed'>,
): Promise<HealSpec> {
  if (start && scenario.reference === undefined) throw new Refusal('It has no reference to start from.');
  const { model } = contenders[contender] as SuitePlan['contenders'][number];
  const agent = model ? { model } : ({ agent: 'baseline' } as const);
  const options = { ...agent, seed, conversation, editFormat };
  return planRun(inference, { ...scenario, start: start ?? scenario.start }, options, version);
}
