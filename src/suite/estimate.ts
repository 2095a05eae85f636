import { mean } from 'simple-statistics';
import type * as z from 'zod';
import { modelName } from '#core/agent/model.ts';
import { addUsd } from '#core/agent/usage.ts';
import { tokenBudgetOf } from '#core/settings/token-budget.ts';
import { databaseOf } from '#db/client.ts';
import { recentUsage } from '#db/suites.ts';
import { costOf, NO_TOKENS } from '#inference/usage.ts';
import { settingsOf } from '#runs/platform.ts';
import { checkSize, contenderInfo, settleContenders } from './plan.ts';
import type { estimateRequestSchema } from './request.ts';
import type { Estimate } from './types.ts';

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
  for (const contender of await settleContenders(env, request.contenders)) {
    const { agent, model } = contender;
    const info = contenderInfo(contender);
    if (!model) {
      const costUsd = info.priced ? 0 : null;
      contenders.push({ ...info, tokens: 0, costUsd, mostUsd: costUsd, pastRuns: 0 });
      continue;
    }
    const past = await recentUsage(databaseOf(env), agent, modelName(model));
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
  const costUsd = contenders.map(({ costUsd }) => costUsd).reduce(addUsd, 0);
  return { runs: each * contenders.length, costUsd, contenders };
}
