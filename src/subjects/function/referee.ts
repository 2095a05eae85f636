import type { Conversation } from '#core/agent/agent.ts';
import type { SettledContender } from '#core/agent/contender.ts';
import { isAccused, type Check, type HealPhase } from '#core/receipt/heal-record.ts';
import type { Failure, Report } from '#core/value/outcome.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import type { Run } from '#runs/run.ts';
import { examineRepair } from './examine.ts';
import { casesOf, hiddenByDefault } from './fixtures.ts';
import { checkBothWays } from './order.ts';
import type { FunctionSpec, FunctionState } from './state.ts';
import { caseOf, Verifier, type Case, type Measured } from './verifier.ts';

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

  /** The fresh inputs that have failed an attempt, and that the agent has been shown. */
  get learned(): Case[] {
    const steps = Math.max(0, ...this.cases.visible.map((fixture) => fixture.steps ?? 0));
    const cases = this.run.state.checks.flatMap(({ difference }) =>
      difference ? [{ ...caseOf(difference), steps }] : [],
    );
    return [...new Map(cases.map((each) => [JSON.stringify(each), each])).values()];
  }

  /**
   * The visible fixtures and then, if they pass, the hidden ones in an isolate of their own, and for a repair, fresh inputs.
   * A passing build's steps raise the budget for the rest of the run.
   */
  async check(source: string, phase: 'build' | 'heal', attempt: number): Promise<Check> {
    const { visible, hidden } = this.cases;
    const shown = await this.verifier.check(source, visible);
    const runsHidden = shown.failed.length === 0 && hidden.length > 0;
    const secret = runsHidden ? await this.verifier.check(source, hidden) : null;
    this.run.state.overfit = null;
    const isRepair = phase === 'heal' && shown.failed.length === 0 && !secret?.failed.length;
    const difference = isRepair ? await this.examine(source, shown) : null;
    const check = this.record(source, phase, attempt, shown, secret, difference);
    if (check.ok && phase === 'build') {
      for (const fixture of this.run.state.fixtures ?? []) {
        fixture.steps = Math.max(fixture.steps ?? 0, (fixture.hidden ? secret : shown)?.steps.shift() ?? 0);
      }
    }
    return check;
  }

  /** Notes what fresh inputs show of a repair that passes every fixture. Resolves to the case that it fails, if one can be shown. */
  async examine(source: string, { steps }: Pick<Measured, 'steps'>): Promise<Failure | null> {
    const { state } = this.run;
    const { reference, valid, prompt } = this.scenario;
    const { visible, hidden } = this.cases;
    const detected = state.checks.find(({ phase }) => phase === 'detect') as Check;
    const fault = { source: detected.source, failing: detected.visible.failures.map(({ args }) => args) };
    const background = { correct: state.sources.built as string, reference, fault, visible, valid, prompt };
    const { finding, difference } = await examineRepair(
      this.verifier,
      { source, steps },
      background,
      hidden,
      this.learned,
    );
    state.overfit = finding;
    // Code that answers by counting its calls differs everywhere, and the accept phase names that for what it is.
    if (!isAccused(finding) || (await checkBothWays(this.verifier, source, visible)).failed.length > 0)
      return null;
    return difference;
  }

  record(
    source: string,
    phase: HealPhase,
    attempt: number | null,
    visible: Report,
    hidden: Report | null,
    difference: Failure | null = null,
  ): Check {
    const steps = this.cases.visible.map((fixture) => fixture.steps ?? 0);
    const check: Check = {
      phase,
      attempt,
      ok: visible.failed.length === 0 && !hidden?.failed.length && !difference,
      source,
      visible: { total: visible.total, failed: visible.failed.length, failures: visible.failures },
      hidden: hidden && { total: hidden.total, failed: hidden.failed.length },
      ...(steps.some((count) => count > SLOW_STEPS) && { steps }),
      ...(difference && { difference }),
    };
    this.run.state.checks.push(check);
    this.run.emit({ type: 'check', exportName: this.scenario.export, check });
    return check;
  }
}
