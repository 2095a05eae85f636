import * as z from 'zod';

const usd = z.number().nullable();

/** What providers reported, and never an estimate. An optional count is left out when it is 0. */
export const usageSchema = z.object({
  inputTokens: z.int().describe('Cached ones included'),
  outputTokens: z.int().describe('Reasoning included'),
  costUsd: usd.describe('US dollars. Null when the price is unknown'),
  cacheReadTokens: z.int().optional(),
  cacheWriteTokens: z.int().optional(),
  reasoningTokens: z.int().optional(),
  unreported: z
    .object({
      requests: z.int(),
      mostUsd: usd.describe('About the most that they can have cost. Null when the price is unknown'),
    })
    .optional()
    .describe('Requests that may have been billed, but whose usage never arrived'),
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Readonly<Usage> = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

const PARTS = ['cacheReadTokens', 'cacheWriteTokens', 'reasoningTokens'] as const;

/** Rounded to a billionth, so that the order of a sum does not show. */
export const addUsd = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? null : Math.round((a + b) * 1e9) / 1e9;

export function sumUsage(usages: Iterable<Usage>): Usage {
  const total: Usage = { ...NO_USAGE };
  for (const { unreported, ...usage } of usages) {
    total.inputTokens += usage.inputTokens;
    total.outputTokens += usage.outputTokens;
    total.costUsd = addUsd(total.costUsd, usage.costUsd);
    for (const part of PARTS) if (usage[part]) total[part] = (total[part] ?? 0) + usage[part];
    if (!unreported) continue;
    const { requests, mostUsd } = total.unreported ?? { requests: 0, mostUsd: 0 };
    total.unreported = {
      requests: requests + unreported.requests,
      mostUsd: addUsd(mostUsd, unreported.mostUsd),
    };
  }
  return total;
}
