import type { Check, OverfitFinding, Sources } from '#core/receipt/heal-record.ts';
import type { Fault } from '#core/scenario/faults.ts';
import type { Scenario } from '#core/scenario/scenario.ts';

/** A function scenario's part in a run's spec. */
export interface FunctionSpec {
  scenario: Scenario & { salt: string };
  version: number | null;
  seed: number;
}

/** What a restart resumes a function scenario from. */
export interface FunctionState {
  /** Per fixture, once the scenario has been prepared: whether it is hidden, and a correct program's steps. */
  fixtures: { hidden: boolean; steps?: number }[] | null;
  sources: Sources;
  fault: Fault | null;
  checks: Check[];
  /** About the newest source that was checked. */
  overfit: OverfitFinding | null;
  /** Why the build is not clear, which a faithful repair of it inherits. */
  doubt?: OverfitFinding;
}

export function initialFunctionState(): FunctionState {
  return {
    fixtures: null,
    sources: { built: null, faulted: null, healed: null },
    fault: null,
    checks: [],
    overfit: null,
  };
}
