import { LIMITS } from '#core/limits.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { ACCUSATIONS, isAccused, type Check } from '#core/receipt/heal-record.ts';
import { plural, showFailure } from '#core/text/describe.ts';
import type { Report } from '#core/value/outcome.ts';
import { obstacleToEditing } from '#faults/editable.ts';
import { givenFault, injectFault } from './inject.ts';
import type { Checked, Shortfall, Subject, WorkPhase } from '../subject.ts';
import { accept, acceptBuild, showFinding } from './accept.ts';
import {
  detectFault,
  prepareFixtures,
  UNCAUGHT_FAULT,
  UNFAULTABLE_REFERENCE,
  type Prepared,
} from './fixtures.ts';
import { buildPrompt, repairPrompt, styleOf, unchangedNote } from './prompts.ts';
import { Referee, type FunctionRun } from './referee.ts';
import type { Verifier } from './verifier.ts';

const checked = ({ source, attempt, ok }: Check): Checked<string> => ({ candidate: source, attempt, ok });

/** One function, whose source isolates judge on the scenario's fixtures. A missing file is an empty source. */
export class FunctionSubject implements Subject<string> {
  readonly attempts: number;
  readonly referee: Referee;
  readonly #run: FunctionRun;
  readonly #agentsVerifier: Verifier;

  constructor(run: FunctionRun) {
    this.attempts = run.spec.scenario.attempts;
    this.referee = new Referee(run);
    this.#run = run;
    this.#agentsVerifier = this.referee.newVerifier();
  }

  async prepare(): Promise<string | null> {
    const { scenario, verifier } = this.referee;
    const { state } = this.#run;
    state.fixtures ??= await prepareFixtures(scenario, verifier);
    return scenario.start === 'build' ? null : (state.sources.built = scenario.reference ?? null);
  }

  async fault(): Promise<void> {
    const { scenario, verifier, cases } = this.referee;
    const { state } = this.#run;
    const before = state.sources.built as string;
    const mostNodes = scenario.start === 'build' ? LIMITS.buildNodes : Infinity;
    const obstacle = typeof scenario.fault === 'object' ? null : obstacleToEditing(before, mostNodes);
    if (obstacle)
      throw this.#unfaultable(
        `The build ${obstacle}.`,
        `The reference ${obstacle}. Simplify it, or give a fault.`,
      );
    const injected =
      typeof scenario.fault === 'object'
        ? givenFault(before, scenario.fault)
        : await injectFault(verifier, before, scenario.fault, cases.visible);
    if (!injected)
      throw this.#unfaultable('No edit of the build makes a visible fixture fail.', UNFAULTABLE_REFERENCE);
    state.sources.faulted = injected.source;
    state.fault = injected.fault;
    this.#run.emit({ type: 'fault', fault: injected.fault, before, after: injected.source });
  }

  async detect(): Promise<void> {
    const { scenario, verifier } = this.referee;
    const { fixtures, sources } = this.#run.state;
    const faulted = sources.faulted as string;
    const report = await detectFault(verifier, scenario, fixtures as Prepared, faulted);
    if (this.referee.record(faulted, 'detect', null, report, null).ok)
      throw this.#unfaultable(
        'The faulted build fails a fixture only in company with other code.',
        UNCAUGHT_FAULT,
      );
  }

  last(): Checked<string> | null {
    const check = this.#run.state.checks.at(-1);
    return check ? checked(check) : null;
  }

  prompt(): string {
    const { scenario, cases } = this.referee;
    const { spec, state } = this.#run;
    const last = state.checks.at(-1);
    const style = styleOf(spec, this.#run.settings);
    if (!last) return buildPrompt(scenario, cases.visible, style);
    const idle = last.attempt !== null && last.source === state.checks.at(-2)?.source;
    return repairPrompt(scenario, last, style) + (idle ? `\n\n${unchangedNote(style)}` : '');
  }

  async check(source: string, phase: WorkPhase, attempt: number): Promise<Checked<string>> {
    return checked(await this.referee.check(source, phase, attempt));
  }

  /** The agent's own check, on the cases that it has been shown. One source gets the full step budget, and several are screened on a tight one. */
  async verify(sources: string[]): Promise<Report[]> {
    const visible = [...this.referee.cases.visible, ...this.referee.learned];
    if (sources.length > 1) return this.#agentsVerifier.screen(sources, visible);
    const { total, failed, failures } = await this.#agentsVerifier.check(sources[0] as string, visible);
    return [{ total, failed, failures }];
  }

  shortfall(): Shortfall {
    const { scenario } = this.referee;
    const { source, visible, hidden } = this.#run.state.checks.at(-1) as Check;
    if (!source) return { finding: `${scenario.file} is missing or empty` };
    const { overfit } = this.#run.state;
    if (overfit && isAccused(overfit))
      return { finding: showFinding(scenario.export, overfit), reason: ACCUSATIONS[overfit.status] };
    const [failure] = visible.failures;
    return {
      finding: failure
        ? showFailure(scenario.export, failure, 200)
        : `${plural(hidden?.failed ?? 0, 'hidden fixture')} failed`,
    };
  }

  async accept(source: string, phase: WorkPhase): Promise<void> {
    const { sources } = this.#run.state;
    if (phase === 'build') return acceptBuild(this.referee, (sources.built = source));
    await accept(this.referee, source);
    sources.healed = source;
  }

  passed(): string {
    return `all ${plural(this.referee.scenario.fixtures.length, 'fixture')}`;
  }

  /** Whatever keeps a source from being faulted is the doing of whoever wrote it. */
  #unfaultable(ofBuild: string, ofReference: string): Halt {
    return this.referee.scenario.start === 'build'
      ? new Halt('unfaultable', ofBuild)
      : new Halt('invalid_scenario', ofReference);
  }
}
