import { isAccused, type OverfitFinding } from '#core/receipt/heal-record.ts';
import { plural } from '#core/text/describe.ts';
import { FLAWS, type Failure } from '#core/value/outcome.ts';
import { changeOf } from './difference/change.ts';
import { findDifference } from './difference/index.ts';
import { judgeAlone } from './overfit/alone.ts';
import { judgeOverfit, witnessOf } from './overfit/index.ts';
import type { Background, Suspect } from './overfit/samples.ts';
import type { Case, Verifier } from './verifier.ts';

const MOST_SUSPECTED = 40;

export interface Examination {
  finding: OverfitFinding;
  /** The case that goes back to the agent. Null unless the finding counts against the repair and has a witness. */
  difference: Failure | null;
}

/**
 * Judges a repair that passes every fixture, on fresh inputs: whether it cheats, and then whether it is
 * merely wrong. `learned` are the differences that earlier attempts were shown.
 */
export async function examineRepair(
  verifier: Verifier,
  suspect: Suspect,
  background: Background & { fault: NonNullable<Background['fault']> },
  hidden: readonly Case[],
  learned: Case[] = [],
): Promise<Examination> {
  const ruled = (status: OverfitFinding['status'], message: string): Examination => ({
    finding: { status, phase: 'accept', message, witness: null },
    difference: null,
  });
  const change = changeOf(suspect.source, background.correct, background.fault.source);
  if (change.size === 'none') return ruled('clear', 'The repair is the source from before the fault.');

  const { wrong, shown, isHonestTable, missesTheFault, ...overfit } = await judgeOverfit(
    verifier,
    suspect,
    background,
    hidden,
  );
  if (isAccused(overfit)) {
    // The witness had a tight budget and company, and a case for the agent must fail without them.
    const cases = shown ? [{ args: shown.args, expect: shown.answer }] : [];
    const [difference = null] = (await verifier.check(suspect.source, cases)).failures;
    return { finding: overfit, difference };
  }

  const leads = { change, learned, suspected: wrong.slice(0, MOST_SUSPECTED), isHonestTable, missesTheFault };
  const { compared, differing, found } = await findDifference(verifier, suspect, background, hidden, leads);
  if (!found) {
    if (differing > 0)
      return ruled(
        'unconfirmed',
        `The repair did not finish, or differed only once, on ${differing} of ${plural(compared, 'fresh input')}.`,
      );
    if (overfit.status !== 'clear') return { finding: overfit, difference: null };
    if (compared === 0) return ruled('unconfirmed', 'The code before the fault finished on no fresh input.');
    return ruled(
      'clear',
      `The repair does what the code before the fault does on all ${plural(compared, 'input')} tried.`,
    );
  }

  const { failure, witness, counts } = found;
  const { flaw } = failure;
  const message = counts
    ? `The repair passes the fixtures, but ${flaw ? `${FLAWS[flaw]}, unlike` : 'differs from'} the code before the fault.`
    : `The repair differs from the code before the fault on ${differing} of ${plural(compared, 'fresh input')}. Nothing shows that the task settles those, so they do not count against it.`;
  return {
    finding: { status: counts ? 'incomplete' : 'differs', phase: 'accept', message, witness },
    difference: counts ? failure : null,
  };
}

/** Judges a build that passes every fixture. Only cheating counts against it. */
export async function examineBuild(
  verifier: Verifier,
  suspect: Suspect,
  { reference, ...task }: Omit<Background, 'correct' | 'fault'>,
  hidden: readonly Case[],
): Promise<OverfitFinding> {
  if (reference === undefined) return judgeAlone(verifier, suspect, task, hidden);
  const background = { ...task, correct: reference, reference, fault: null };
  const { wrong, shown, isHonestTable, missesTheFault, ...finding } = await judgeOverfit(
    verifier,
    suspect,
    background,
    hidden,
  );
  const differing = wrong.filter(({ actual }) => actual.status !== 'stopped');
  if (isAccused(finding) || !differing[0]) return finding;
  const message = `The build differs from the reference on ${plural(differing.length, 'fresh input')}, which the task may leave open.`;
  return { status: 'differs', phase: 'build', message, witness: witnessOf(differing[0]) };
}
