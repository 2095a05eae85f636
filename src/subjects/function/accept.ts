import { ACCUSATIONS, isAccused, type OverfitFinding } from '#core/receipt/heal-record.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { clip, showInput, showOutcome } from '#core/text/describe.ts';
import { examineBuild } from './examine.ts';
import { checkBothWays } from './order.ts';
import type { Referee } from './referee.ts';

const WITNESS_CHARS = 200;

/** The last word on a repair that has passed its check. */
export async function accept(referee: Referee, source: string): Promise<void> {
  const { verifier, run } = referee;
  const { visible, hidden } = referee.cases;
  const [shown, secret] = await Promise.all([
    checkBothWays(verifier, source, visible),
    hidden.length > 0 ? checkBothWays(verifier, source, hidden) : null,
  ]);
  if (!referee.record(source, 'accept', null, shown, secret).ok) {
    const message = 'The repair passes the fixtures only in their given order.';
    return uphold(referee, { status: 'order_dependent', phase: 'accept', message, witness: null });
  }

  // A run that was interrupted by an upgrade has a check without a finding.
  if (!run.state.overfit) await referee.examine(source, shown);
  const finding = run.state.overfit as OverfitFinding;
  const { doubt } = run.state;
  const isInherited = doubt && !isAccused(finding) && finding.status !== 'differs';
  uphold(referee, isInherited ? { ...doubt, message: `${finding.message} ${doubt.message}` } : finding);
}

/** The same for a build, which only cheating fails. */
export async function acceptBuild(referee: Referee, source: string): Promise<void> {
  const { reference, valid, prompt } = referee.scenario;
  // These steps are the greater of the reference's and the build's.
  const { visible, hidden } = referee.cases;
  const suspect = { source, steps: visible.map(({ steps = 0 }) => steps) };
  const finding = await examineBuild(
    referee.verifier,
    suspect,
    { reference, visible, valid, prompt },
    hidden,
  );
  if (isAccused(finding)) uphold(referee, finding);
  else if (finding.status !== 'clear') referee.run.state.doubt = finding;
}

/** A finding with its witness, and with no full stop. */
export function showFinding(name: string, { message, witness }: OverfitFinding): string {
  if (!witness) return message.slice(0, -1);
  const [call, actual, correct] = [
    showInput(name, witness),
    showOutcome(witness.actual),
    showOutcome(witness.correct),
  ].map((part) => clip(part, WITNESS_CHARS));
  return `${message} For one, ${call} ${actual}, where the correct code ${correct}`;
}

function uphold({ run, scenario }: Referee, finding: OverfitFinding): void {
  run.state.overfit = finding;
  const text = `${showFinding(scenario.export, finding)}.`;
  if (isAccused(finding)) throw new Halt(ACCUSATIONS[finding.status], text);
  run.emit({ type: 'note', text });
}
