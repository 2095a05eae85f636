import { agentInfo, settleContender } from '#agents/contenders.ts';
import type { EditFormat } from '#core/agent/agent.ts';
import type { SettledContender } from '#core/agent/contender.ts';
import { AGENTS, isProgram } from '#core/agent/registry.ts';
import type { ContenderChoice } from '#core/api/contenders.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { databaseOf } from '#db/client.ts';
import { chosenContender } from '#db/contenders.ts';
import { planHeal } from '#heal/plan.ts';
import type { HealSpec } from '#heal/state.ts';
import type { Inference } from '#inference/providers.ts';
import { requirePrice } from '#runs/caps.ts';
import { inferenceOf, settingsOf } from '#runs/platform.ts';
import { priced } from '#runs/spending.ts';
import type { ParsedSuiteRequest } from './request.ts';
import type { ContenderInfo, SuitePlan, Trial } from './types.ts';

/** A scenario as a suite took it. Later edits do not reach the suite. */
export interface TakenScenario {
  scenario: Scenario;
  version: number | null;
}

/** The part of a plan that no report shows: a contender's command may hold a secret. */
export interface PrivatePlan {
  contenders: SettledContender[];
  /** The request said `start: reference`, so a scenario without one is refused and not built. */
  needsReference: boolean;
}

/** A suite's contenders as their runs will get them, at the prices that they will pay. */
export async function settleContenders(
  env: Env,
  choices: ContenderChoice[],
  editFormat?: EditFormat,
): Promise<SettledContender[]> {
  const inference = await inferenceOf(env);
  const settled: SettledContender[] = [];
  for (const [index, choice] of choices.entries()) {
    try {
      const given = await chosenContender(databaseOf(env), choice);
      const contender = await settleContender(inference, {
        ...given,
        editFormat: given.editFormat ?? editFormat,
      });
      settled.push({ ...contender, model: contender.model && (await priced(env, contender.model)) });
    } catch (error) {
      if (!(error instanceof Refusal) || choices.length === 1) throw error;
      throw new Refusal(`Contender ${index + 1}: ${error.message}`, error.status);
    }
  }
  return settled;
}

export function contenderInfo(
  contender: SettledContender,
  suiteFormat: EditFormat = 'anchors',
): ContenderInfo {
  const { systemPrompt, ...info } = agentInfo(contender);
  const { agent, model, editFormat } = contender;
  return {
    ...info,
    // Left out, it would be taken for the suite's.
    ...(model && !isProgram(contender) && editFormat !== suiteFormat && { editFormat }),
    priced: model?.price !== null && AGENTS[agent].model !== 'own',
  };
}

export function checkCap({ contenders, maxCostUsd }: Pick<SuitePlan, 'contenders' | 'maxCostUsd'>): void {
  const unpriced = contenders.find(({ priced }) => !priced);
  if (maxCostUsd === null || !unpriced) return;
  throw new Refusal(
    unpriced.model
      ? `The price of ${unpriced.model} is unknown, so a spending cap cannot hold. An admin can give it one under Admin, Limits; or leave out the cap.`
      : `${unpriced.name} is billed by its vendor, so a spending cap cannot hold. Leave out the cap.`,
  );
}

/** Settles every contender now, so that a later change of a default or a saved one cannot swap it mid-suite. */
export async function planSuite(env: Env, request: ParsedSuiteRequest): Promise<[SuitePlan, PrivatePlan]> {
  const { editFormat = 'anchors', start } = request;
  const settled = await settleContenders(env, request.contenders, editFormat);
  const contenders = settled.map((contender) => contenderInfo(contender, editFormat));
  const twin = contenders.find(
    ({ label }, index) => contenders.findIndex((other) => other.label === label) < index,
  );
  if (twin)
    throw new Refusal(
      `"${twin.label}" is listed twice. Give each contender its own label, or raise the repeats to run one more than once.`,
    );
  const plan: SuitePlan = {
    name: request.name,
    contenders,
    repeat: request.repeat,
    seed: request.seed ?? 1,
    concurrency: request.concurrency ?? (await settingsOf(env)).MOLT_CONCURRENCY,
    maxCostUsd: request.maxCostUsd ?? null,
    conversation: request.conversation ?? 'fresh',
    editFormat,
    start: start === 'build' ? null : 'reference',
  };
  checkCap(plan);
  for (const { model } of settled) if (model) await requirePrice(env, model);
  return [plan, { contenders: settled, needsReference: start === 'reference' }];
}

export function checkSize(scenarios: number, contenders: number, repeat: number): void {
  if (scenarios > LIMITS.suiteScenarios)
    throw new Refusal(`A suite may hold ${LIMITS.suiteScenarios} scenarios at most. Split it.`);
  const runs = scenarios * contenders * repeat;
  if (runs > LIMITS.suiteRuns)
    throw new Refusal(`That makes ${runs} runs, and a suite may hold ${LIMITS.suiteRuns} at most. Split it.`);
}

/** A suite that was stored without a private plan has only pi, with a model, and the baseline. */
export async function planTrial(
  inference: Inference,
  { contenders, conversation, editFormat, start }: SuitePlan,
  privatePlan: PrivatePlan | undefined,
  { scenario, version }: TakenScenario,
  { contender, seed }: Pick<Trial, 'contender' | 'seed'>,
): Promise<HealSpec> {
  const hasReference = scenario.reference !== undefined;
  if (privatePlan?.needsReference && !hasReference) throw new Refusal('It has no reference to start from.');
  const { name: agent, model } = contenders[contender] as ContenderInfo;
  const settled =
    privatePlan?.contenders[contender] ??
    (await settleContender(inference, { agent, model: model ?? undefined, editFormat }));
  const started = start && hasReference ? { ...scenario, start } : scenario;
  return planHeal(inference, started, settled, { seed, conversation }, version);
}
