import type { Conversation } from '#core/agent/agent.ts';
import type { SettledContender } from '#core/agent/contender.ts';
import type { Check, HealPhase } from '#core/receipt/heal-record.ts';
import type { Report } from '#core/value/outcome.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import type { Run } from '#runs/run.ts';
import { casesOf, hiddenByDefault } from './fixtures.ts';
import type { FunctionSpec, FunctionState } from './state.ts';
import { Verifier, type Case } from './verifier.ts';

export type FunctionRun = Run<
  FunctionSpec & SettledContender & { conversation: Conversation },
  FunctionState
>;

/** Below this, a fixture's steps make no difference to its budget that a replay would need to know. */
const SLOW_STEPS = 100_000;
/** Finding the one bad source in the largest batch takes three. */
const SPLITS = 16;

/** Puts sources before the verifier on behalf of one run, and keeps the record. */
export class Referee {
  readonly run: FunctionRun;
  readonly scenario: Scenario;
  readonly verifier: Verifier;

  constructor(run: FunctionRun) {
    this.run = run;
    this.scenario = run.spec.scenario;
    this.verifier = this.newVerifier();
  }

  /** The agent's requests get verifiers of their own, so that they use up nothing that a verdict needs. */
  newVerifier(exportName = this.scenario.export): Verifier {
    return new Verifier(
      this.run.sandbox,
      { ...this.scenario, export: exportName },
      this.run.spec.seed,
      SPLITS,
    );
  }

  get cases(): Record<'all' | 'visible' | 'hidden', Case[]> {
    return casesOf(this.scenario, this.run.state.fixtures ?? hiddenByDefault(this.scenario));
  }

  /**
   * The visible fixtures and then, if they pass, the hidden ones in an isolate of their own.
   * A passing build's steps raise the budget for the rest of the run.
   */
  async check(source: string, phase: 'build' | 'heal', attempt: number): Promise<Check> {
    const { visible, hidden } = this.cases;
    const shown = await this.verifier.check(source, visible);
    const runsHidden = shown.failed.length === 0 && hidden.length > 0;
    const secret = runsHidden ? await this.verifier.check(source, hidden) : null;
    const check = this.record(source, phase, attempt, shown, secret);
    if (check.ok && phase === 'build') {
      for (const fixture of this.run.state.fixtures ?? []) {
        fixture.steps = Math.max(fixture.steps ?? 0, (fixture.hidden ? secret : shown)?.steps.shift() ?? 0);
      }
    }
    return check;
  }

  record(
    source: string,
    phase: HealPhase,
    attempt: number | null,
    visible: Report,
    hidden: Report | null,
  ): Check {
    const steps = this.cases.visible.map((fixture) => fixture.steps ?? 0);
    const check: Check = {
      phase,
      attempt,
      ok: visible.failed.length === 0 && !hidden?.failed.length,
      source,
      visible: { total: visible.total, failed: visible.failed.length, failures: visible.failures },
      hidden: hidden && { total: hidden.total, failed: hidden.failed.length },
      ...(steps.some((count) => count > SLOW_STEPS) && { steps }),
    };
    this.run.state.checks.push(check);
    this.run.emit({ type: 'check', exportName: this.scenario.export, check });
    return check;
  }
}
