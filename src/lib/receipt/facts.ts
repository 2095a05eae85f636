import { showDuration, showUsd } from '#core/text/figures.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import type { RunSummary } from '#core/api/runs.ts';
import { showAgent, showTime, showTokens } from '#lib/page/format.ts';

/** What a receipt's header and a comparison state about a run. Null where a fact does not apply. */
export function factsOf(run: RunSummary, receipt: Receipt): Record<string, string | number | null> {
  const heal = receipt.kind === 'heal' ? receipt : null;
  const { usage } = receipt;
  const spent = run.model !== null || usage.inputTokens > 0;
  return {
    Agent: run.kind === 'code' ? null : showAgent(run),
    Version: heal?.scenario.version ?? null,
    Seed: heal?.seed ?? null,
    Time: showDuration(run.ms ?? 0),
    Tokens: spent ? showTokens(usage) : null,
    Cost: spent ? showUsd(usage.costUsd) : null,
    Started: showTime(receipt.createdAt),
  };
}
