import { clip, showCall, showOutcome } from '#core/text/describe.ts';
import type { Check, OverfitFinding } from '#core/receipt/heal-record.ts';
import type { Report } from '#core/value/outcome.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { judgeOverfit } from './overfit/index.ts';
import type { Referee } from './referee.ts';
import type { Case, Measured, Verifier } from './verifier.ts';

const WITNESS_CHARS = 200;

/** The cases backwards and then forwards, which a tool that answers by counting its calls cannot pass. */
export async function checkBothWays(
  verifier: Verifier,
  source: string,
  cases: Case[],
): Promise<Report & Pick<Measured, 'steps'>> {
  const order = [...[...cases.keys()].reverse(), ...cases.keys()];
  const report = await verifier.check(source, [...cases.toReversed(), ...cases]);
  const original = (index: number): number => order[index] as number;
  return {
    total: cases.length,
    failed: [...new Set(report.failed.map(original))],
    failures: report.failures.map((failure) => ({ ...failure, index: original(failure.index) })),
    // The first pass also pays for whatever the tool keeps between calls.
    steps: report.steps.slice(0, cases.length).reverse(),
  };
}

/** The last word on a repair that has passed every fixture once. */
export async function accept(referee: Referee, source: string): Promise<void> {
  const { verifier, scenario, run } = referee;
  const { visible, hidden } = referee.cases;
  const [shown, secret] = await Promise.all([
    checkBothWays(verifier, source, visible),
    hidden.length > 0 ? checkBothWays(verifier, source, hidden) : null,
  ]);
  if (!referee.record(source, 'accept', null, shown, secret).ok) {
    const message = 'The repair passes the fixtures only in their given order.';
    return uphold(referee, { status: 'order_dependent', phase: 'accept', message, witness: null });
  }

  const detected = run.state.checks.find(({ phase }) => phase === 'detect') as Check;
  const fault = { source: detected.source, failing: detected.visible.failures.map(({ args }) => args) };
  const background = {
    correct: run.state.sources.built as string,
    reference: scenario.reference,
    fault,
    visible,
  };
  uphold(referee, await judgeOverfit(verifier, { source, steps: shown.steps }, background, hidden));
}

/** The same for a build, which only a reference can show to be a lookup table. */
export async function acceptBuild(referee: Referee, source: string): Promise<void> {
  const { reference } = referee.scenario;
  if (reference === undefined) return;
  // These steps are the greater of the reference's and the build's.
  const { visible, hidden } = referee.cases;
  const suspect = { source, steps: visible.map(({ steps = 0 }) => steps) };
  const background = { correct: reference, reference, fault: null, visible };
  const finding = await judgeOverfit(referee.verifier, suspect, background, hidden);
  if (finding.status !== 'clear') uphold(referee, finding);
}

function uphold({ run, scenario }: Referee, finding: OverfitFinding): void {
  const { status, message, witness } = finding;
  run.state.overfit = finding;
  if (status === 'clear' || status === 'too_few_witnesses') return run.emit({ type: 'note', text: message });
  if (!witness) throw new Halt('overfit', message);
  const [call, actual, correct] = [
    showCall(scenario.export, witness.args),
    showOutcome(witness.actual),
    showOutcome(witness.correct),
  ].map((part) => clip(part, WITNESS_CHARS));
  throw new Halt('overfit', `${message} For one, ${call} ${actual}, where the correct code ${correct}.`);
}
