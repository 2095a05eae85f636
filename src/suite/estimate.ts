import { mean } from 'simple-statistics';
import type * as z from 'zod';
import { agentInfo } from '#agents/contenders.ts';
import type { AgentInfo } from '#core/agent/agent.ts';
import { tokenBudgetOf } from '#core/settings/token-budget.ts';
import { databaseOf } from '#db/client.ts';
import { recentUsage } from '#db/suites.ts';
import { costOf, NO_TOKENS } from '#inference/usage.ts';
import { settingsOf } from '#runs/platform.ts';
import { checkSize, modelOf } from './plan.ts';
import type { estimateRequestSchema } from './request.ts';

export interface Estimate {
  runs: number;
  /** Null when any model's price is unknown. */
  costUsd: number | null;
  contenders: (AgentInfo & {
    tokens: number;
    costUsd: number | null;
    /** If every run spent its whole token budget on the dearest kind of token. */
    mostUsd: number | null;
    /** How many earlier runs of this model the figures rest on. With none they are a guess. */
    pastRuns: number;
  })[];
}

/** About eight requests that each carry the conversation so far. */
const GUESSED_TOKENS = { input: 20_000, output: 2_000 };

export async function estimateSuite(
  env: Env,
  request: z.output<typeof estimateRequestSchema>,
): Promise<Estimate> {
  checkSize(request.scenarios, request.contenders.length, request.repeat);
  const budget = tokenBudgetOf(await settingsOf(env));
  const each = request.scenarios * request.repeat;
  const contenders: Estimate['contenders'] = [];
  for (const options of request.contenders) {
    const model = await modelOf(env, options);
    const info = agentInfo({ agent: model ? 'pi' : 'baseline', model, editFormat: 'anchors' });
    if (!model) {
      contenders.push({ ...info, tokens: 0, costUsd: 0, mostUsd: 0, pastRuns: 0 });
      continue;
    }
    const past = await recentUsage(databaseOf(env), info.model as string);
    const [input, output] = (['input', 'output'] as const).map((side) =>
      Math.round(each * (past.length > 0 ? mean(past.map((run) => run[side] ?? 0)) : GUESSED_TOKENS[side])),
    ) as [number, number];
    const { price } = model;
    contenders.push({
      ...info,
      tokens: input + output,
      costUsd: costOf({ ...NO_TOKENS, input, output }, price),
      mostUsd: price && (each * budget * Math.max(...Object.values(price))) / 1e6,
      pastRuns: past.length,
    });
  }
  const costUsd = contenders.reduce<number | null>(
    (total, { costUsd }) => (total === null || costUsd === null ? null : total + costUsd),
    0,
  );
  return { runs: each * contenders.length, costUsd, contenders };
}
