import { inert } from '#core/text/describe.ts';
import { showDuration } from '#core/text/figures.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import type { RunSummary } from '#core/api/runs.ts';
import { showRepeats } from '#lib/code/changes.ts';
import { showCost, showTokens } from '#core/text/usage.ts';
import { showTime } from '#lib/page/format.ts';

/** Null where a fact does not apply. */
type Facts = Record<string, string | number | null>;

/** What a receipt's header and a comparison state about a run. */
export function factsOf(run: RunSummary, receipt: Receipt): Facts {
  const heal = receipt.kind === 'heal' ? receipt : null;
  const { usage } = receipt;
  const spent = run.model !== null || usage.inputTokens > 0;
  return {
    Agent: run.contender && inert(run.contender),
    Version: heal?.scenario.version ?? null,
    Seed: heal?.seed ?? null,
    Time: showDuration(run.ms ?? 0),
    Tokens: spent ? showTokens(usage) : null,
    Cost: spent ? showCost(usage) : null,
    Started: showTime(receipt.createdAt),
    'Started by': run.owner,
  };
}

/** How often the agent tried to build and to repair, or a code run was repeated. */
export function triesOf(receipt: Receipt): Facts {
  const heal = receipt.kind === 'heal' ? receipt : null;
  const builds = heal?.checks.findLast(({ phase }) => phase === 'build')?.attempt;
  return {
    'Build attempts': builds ?? null,
    'Repair attempts': heal?.phases.some(({ phase }) => phase === 'heal') ? heal.attempts.length : null,
    Repetitions: receipt.kind === 'code' && receipt.repeats ? showRepeats(receipt.repeats) : null,
  };
}
