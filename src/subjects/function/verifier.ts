import { absolute, sameOrder, sameValue, type Tolerance } from '#core/value/compare.ts';
import { clip, showValue } from '#core/text/describe.ts';
import { LIMITS } from '#core/limits.ts';
import type { Expectation, Failure, Flaw, Input, Outcome, Report, Stop } from '#core/value/outcome.ts';
import { RULES } from '#core/receipt/receipt.ts';
import type { CallResult } from '#core/protocol/agent.ts';
import { expectationOf, type Fixture } from '#core/scenario/scenario.ts';
import type { Value } from '#core/value/value.ts';
import type { Call, GuestJob, Observation, Sandbox } from '#sandbox/types.ts';

/**
 * A fixture, with the steps that a correct program needed for it once that is known. A case that was
 * learned from a repair may also have that repair's circumstances, and a flaw that it rules out.
 */
export type Case = Fixture & Input & { steps?: number; flaw?: Flaw };

/** A verdict's budget is generous, so that a slow but correct function passes. */
const CHECK_STEPS = { floor: 100_000_000, factor: 20 };
/** Screening meets many runaways, and decides no verdict. */
const SCREEN_STEPS = { floor: 3_000, factor: 20 };
/** What a known-good program may take, and the most that any call gets. */
export const MOST_STEPS = 1_000_000_000;
/** Stands in for the steps of a correct program until one has been measured. */
const ASSUMED_STEPS = 50_000;
const CHECK_DEADLINE_MS = 10_000;
const SCREEN_DEADLINE_MS = 1_000;
/** A slow rate, by which deadlines grow with the work that a correct program does. */
export const STEPS_PER_MS = 5_000;
const MOST_EXTRA_MS = 110_000;
const REPORTED_CHARS = 5_000;
const FAILURES_IN_DETAIL = 10;
const SPLIT = 8;
/** The characters of arguments and results that one isolate handles, over all its sources. */
const BATCH_CHARS = 4_000_000;
/** Of the deadline, for a part of a batch. A part that was only slow is split again, and a lone source gets it all. */
const PART_SHARE = 0.3;

/** A report, with what each case did and the steps that it took. */
export type Measured = Report & { outcomes: Outcome[]; steps: number[] };

type Options = Pick<GuestJob, 'stopAtRunaway' | 'logs' | 'deadlineMs' | 'watch'>;

/** No task asks for the error that a misspelt name causes. */
export const isMisspelling = (outcome: Outcome): boolean =>
  outcome.status === 'threw' && outcome.accident === true && outcome.name === 'ReferenceError';

export function meets(expected: Expectation, outcome: Outcome, tolerance: Tolerance): boolean {
  if ('expect' in expected) {
    return outcome.status === 'returned' && sameValue(expected.expect, outcome.value, tolerance);
  }
  if (outcome.status !== 'threw' || isMisspelling(outcome)) return false;
  return expected.throws === true || outcome.message.includes(expected.throws);
}

/** Whether a call that meets its expectation has this flaw. */
export function hasFlaw(
  flaw: Flaw,
  expected: Expectation,
  observed: Observation,
  tolerance: Tolerance,
): boolean {
  const { outcome } = observed;
  switch (flaw) {
    case 'arguments':
      return observed.changedArgs === true;
    case 'builtin':
      return observed.overwrote === true;
    case 'accident':
      return outcome.status === 'threw' && outcome.accident === true;
    case 'order':
      return (
        'expect' in expected &&
        outcome.status === 'returned' &&
        !sameOrder(expected.expect, outcome.value, tolerance)
      );
  }
}

/** The input alone, with no key that it does not use. */
export function inputOf({ args, earlier, moment }: Input): Input {
  return { args, ...(earlier?.length ? { earlier } : {}), ...(moment === undefined ? {} : { moment }) };
}

/** The case that a repair's failure on a fresh input makes. */
export function caseOf({ expected, flaw, ...input }: Input & Pick<Failure, 'expected' | 'flaw'>): Case {
  return { ...inputOf(input), ...expected, ...(flaw && { flaw }) };
}

/** Cuts an outcome to a size fit for prompts, events and receipts. */
export function abridge(outcome: Outcome): Outcome {
  if (outcome.status === 'stopped' || JSON.stringify(outcome).length <= REPORTED_CHARS) return outcome;
  if (outcome.status === 'returned') {
    return { status: 'returned', value: { $opaque: clip(showValue(outcome.value), REPORTED_CHARS) } };
  }
  const message = clip(outcome.message, REPORTED_CHARS);
  return outcome.status === 'threw'
    ? { ...outcome, name: clip(outcome.name, 100), message }
    : { ...outcome, message };
}

function callsFor(cases: readonly Case[], { floor, factor }: typeof CHECK_STEPS): Call[] {
  return cases.map(({ steps = ASSUMED_STEPS, flaw, ...input }) => ({
    ...inputOf(input),
    steps: Math.min(MOST_STEPS, Math.max(floor, factor * steps)),
    ...(flaw && { inspect: flaw === 'builtin' ? 'isolate' : 'call' }),
  }));
}

function allStopped(calls: Call[], cause: Stop): Observation[] {
  return calls.map(() => ({ outcome: { status: 'stopped', cause }, steps: 0 }));
}

/** The first rules did not tell an accident from any other error. */
function forgetAccident({ outcome }: Observation): void {
  if (outcome.status === 'threw') delete outcome.accident;
}

function extraMs(cases: readonly Case[]): number {
  const total = cases.reduce((sum, { steps = 0 }) => sum + steps, 0);
  return Math.min(MOST_EXTRA_MS, Math.round(total / STEPS_PER_MS));
}

/** Each source gets its own copy of the arguments and gives its own results, so few share an isolate when those are long. */
function* inBatches(sources: string[], work: unknown): Generator<string[]> {
  const size = sources.length > 1 ? Math.ceil(BATCH_CHARS / JSON.stringify(work).length) : 1;
  for (let start = 0; start < sources.length; start += size) yield sources.slice(start, start + size);
}

/** Runs sources in the sandbox and compares out here, so that no isolate ever holds an expected value. */
export class Verifier {
  readonly #sandbox: Sandbox;
  readonly exportName: string;
  readonly tolerance: Tolerance;
  readonly seed: number;
  readonly #rules: number;
  #splits: number;

  /** `splits` bounds the time that an agent's code can cost: after so many, a batch that goes down is skipped. */
  constructor(
    sandbox: Sandbox,
    scenario: { export: string; tolerance: number; rules?: number },
    seed: number,
    splits = Infinity,
  ) {
    this.#sandbox = sandbox;
    this.#splits = splits;
    this.exportName = scenario.export;
    this.#rules = scenario.rules ?? RULES;
    this.tolerance = this.#rules === 1 ? absolute(scenario.tolerance) : scenario.tolerance;
    this.seed = seed;
  }

  /** A verifier of another export, in the same sandbox. */
  of(exportName: string): Verifier {
    return new Verifier(this.#sandbox, { export: exportName, tolerance: 0 }, this.seed);
  }

  /**
   * What each source does on each call. The sources share one isolate, so pass only those that
   * may see each other. When one of them brings the isolate down, the others still get results.
   */
  async observe(sources: string[], calls: Call[], options: Partial<Options> = {}): Promise<Observation[][]> {
    const observations: Observation[][] = [];
    let chars = 0;
    for (const batch of inBatches(sources, calls))
      for await (const observed of this.#observeEach(batch, calls, options)) {
        // One isolate's output is limited, but a batch that was split has many.
        if (sources.length > 1) chars += JSON.stringify(observed).length;
        observations.push(chars > LIMITS.guestOutputBytes ? allStopped(calls, 'output') : observed);
      }
    return observations;
  }

  async *#observeEach(
    sources: string[],
    calls: Call[],
    options: Partial<Options>,
    share = 1,
  ): AsyncGenerator<Observation[]> {
    if (sources.length === 0 || calls.length === 0) return yield* sources.map(() => []);
    const { exportName, seed } = this;
    const { stopAtRunaway = false, logs = false, watch, deadlineMs: whole = CHECK_DEADLINE_MS } = options;
    const deadlineMs = sources.length > 1 ? Math.round(share * whole) : whole;
    const result = await this.#sandbox.run({
      sources,
      exportName,
      calls,
      seed,
      stopAtRunaway,
      logs,
      watch,
      deadlineMs,
    });
    if (result.ok && this.#rules === 1) result.observations.flat().forEach(forgetAccident);
    if (result.ok) return yield* result.observations;
    if (sources.length === 1) return yield allStopped(calls, result.cause);
    if (this.#splits-- <= 0) return yield* sources.map(() => allStopped(calls, 'skipped'));
    const size = Math.ceil(sources.length / SPLIT);
    for (let start = 0; start < sources.length; start += size) {
      yield* this.#observeEach(sources.slice(start, start + size), calls, options, PART_SHARE);
    }
  }

  /** One source in an isolate of its own, on the full budget. */
  async check(source: string, cases: readonly Case[]): Promise<Measured> {
    return this.#check(source, cases, callsFor(cases, CHECK_STEPS), CHECK_DEADLINE_MS + extraMs(cases));
  }

  /** Like `check`, for the author's reference, whose steps set the budget for everything after it. */
  async measure(source: string, cases: readonly Case[]): Promise<Measured> {
    const calls = cases.map(({ args }) => ({ args, steps: MOST_STEPS }));
    return this.#check(source, cases, calls, 3 * CHECK_DEADLINE_MS);
  }

  /** One call with arguments of the agent's choosing. */
  async call(source: string, args: Value[], circumstances: Omit<Input, 'args'> = {}): Promise<CallResult> {
    const [observed] = await this.observe(
      [source],
      [{ ...inputOf({ ...circumstances, args }), steps: CHECK_STEPS.floor }],
      { logs: true },
    );
    const { outcome, logs = '' } = observed?.[0] as Observation;
    return { outcome: abridge(outcome), logs };
  }

  /** Many sources in one isolate, on a tight budget. Each report details only its first failure. */
  async screen(sources: string[], cases: readonly Case[]): Promise<Report[]> {
    const options = { stopAtRunaway: true, deadlineMs: SCREEN_DEADLINE_MS + extraMs(cases) };
    const reports: Report[] = [];
    for (const batch of inBatches(sources, cases)) {
      for await (const observed of this.#observeEach(batch, callsFor(cases, SCREEN_STEPS), options))
        reports.push(this.#report(cases, observed, 1));
    }
    return reports;
  }

  async #check(source: string, cases: readonly Case[], calls: Call[], deadlineMs: number): Promise<Measured> {
    const [observed = []] = await this.observe([source], calls, {
      stopAtRunaway: true,
      logs: true,
      deadlineMs,
    });
    return {
      ...this.#report(cases, observed, FAILURES_IN_DETAIL),
      outcomes: observed.map(({ outcome }) => outcome),
      steps: observed.map(({ steps }) => steps),
    };
  }

  #report(cases: readonly Case[], observed: Observation[], inDetail: number): Report {
    const failed: number[] = [];
    const failures: Failure[] = [];
    cases.forEach((fixture, index) => {
      const observation = observed[index] as Observation;
      const { outcome, logs } = observation;
      const [expected, { flaw }] = [expectationOf(fixture), fixture];
      const met = meets(expected, outcome, this.tolerance);
      if (met && !(flaw && hasFlaw(flaw, expected, observation, this.tolerance))) return;
      failed.push(index);
      if (failures.length < inDetail) {
        failures.push({
          index,
          ...inputOf(fixture),
          expected,
          actual: abridge(outcome),
          ...(met ? { flaw } : {}),
          ...(logs ? { logs } : {}),
        });
      }
    });
    return { total: cases.length, failed, failures };
  }
}
