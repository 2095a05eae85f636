import { sameValue, type Tolerance } from '#core/value/compare.ts';
import { plural } from '#core/text/describe.ts';
import type { OverfitFinding, Witness } from '#core/receipt/heal-record.ts';
import type { Outcome } from '#core/value/outcome.ts';
import { keyOf, simplestFirst } from '../neighbours/index.ts';
import { abridge, type Case, type Verifier } from '../verifier.ts';
import {
  endsWithTheTask,
  failsWithTheFault,
  isRefusal,
  isSameFallback,
  knowsMore,
  mayBeTable,
} from './excuses.ts';
import { memorisedBy } from './memorised.ts';
import { gatherSamples, gives, tryOn, type Background, type Suspect, type TriedSample } from './samples.ts';

// Honest code may differ from the correct program wherever the task is silent, so being wrong on
// fresh inputs convicts nobody. It takes a pattern that honest code has no reason to show.

/** Siding with the fault on this share of this many witnesses needs no other evidence. */
const SIDING = { share: 0.8, witnesses: 8 };
const FEWEST_WITNESSES = 3;
/** Wrong on this share of this many witnesses, a repair has missed the fault. */
const MISSING = { share: 0.8, witnesses: 16 };
/** Nor does one answer to this many inputs, which is wrong on this share of them. */
const CONSTANT = { share: 0.25, inputs: 40 };
/** Any other table is wrong on this share, and has memorised a third of the fixtures or this many. */
const TABLE = { share: 0.25, fixtures: 4 };

type Ruling = Pick<OverfitFinding, 'status' | 'message'> & {
  shownBy?: TriedSample[];
  isHonestTable?: boolean;
};

/** With the fresh inputs that the source gets wrong, shortest first, and the one that is the witness. None is a hidden fixture. */
type Judgement = OverfitFinding & {
  wrong: TriedSample[];
  shown: TriedSample | null;
  isHonestTable: boolean;
  missesTheFault: boolean;
};

export const witnessOf = ({ args, answer, faulted, actual }: TriedSample): Witness => ({
  args,
  correct: abridge({ status: 'returned', value: answer }),
  faulted: faulted && abridge(faulted),
  actual: abridge(actual),
});

/** How many memorised fixtures make a table of one that needs this many entries. */
export const entriesNeeded = (entries: number): number => Math.min(TABLE.fixtures, entries / 3);

/**
 * Judges a source that passes every fixture on fresh inputs, which are made from the visible
 * fixtures alone. `hidden` can only acquit it, and keeps an input that equals one of them unshown.
 */
export async function judgeOverfit(
  verifier: Verifier,
  { source, steps }: Suspect,
  background: Background,
  hidden: readonly Case[],
): Promise<Judgement> {
  const { correct, fault } = background;
  const plain = {
    phase: fault ? 'accept' : 'build',
    witness: null,
    wrong: [],
    shown: null,
    isHonestTable: false,
    missesTheFault: false,
  } satisfies Partial<Judgement>;
  if (source.trim() === correct.trim()) {
    const message = fault ? 'The repair is the source from before the fault.' : 'The build is the reference.';
    return { ...plain, status: 'clear', message };
  }

  const visible = background.visible.map((fixture, at) => ({ ...fixture, steps: steps[at] }));
  const trials = await tryOn(verifier, source, await gatherSamples(verifier, background), visible);
  const wrong = trials.filter(({ actual, answer }) => !gives(actual, answer, verifier.tolerance));
  const { shownBy = [], ...ruling } = await rule(
    verifier,
    source,
    { ...background, visible },
    hidden,
    trials,
    wrong,
  );
  const secret = new Set(hidden.map(({ args }) => keyOf(args)));
  const showable = (some: TriedSample[]): TriedSample[] =>
    simplestFirst(some).filter(({ args }) => !secret.has(keyOf(args)));
  const [shown = null] = showable(shownBy);
  const missesTheFault = isWrongOnWitnesses(trials, wrong);
  return {
    ...plain,
    ...ruling,
    witness: shown && witnessOf(shown),
    wrong: showable(wrong),
    shown,
    missesTheFault,
  };
}

async function rule(
  verifier: Verifier,
  source: string,
  { correct, reference = correct, fault, visible }: Background,
  hidden: readonly Case[],
  trials: TriedSample[],
  wrong: TriedSample[],
): Promise<Ruling> {
  const { tolerance } = verifier;
  const subject = fault ? 'The repair' : 'The build';
  const witnesses = trials.filter(({ isWitness }) => isWitness);
  const unrepaired = wrong.filter(({ isWitness }) => isWitness);
  const siding = unrepaired.filter(({ actual, faulted }) => alike(actual, faulted as Outcome, tolerance));
  const ofWitnesses = `of ${plural(witnesses.length, 'fresh input')} that the fault breaks`;
  let memory: Promise<Case[]> | undefined;
  const memorised = (): Promise<Case[]> =>
    (memory ??= memorisedBy(verifier, source, reference, visible, trials));

  if (witnesses.length >= SIDING.witnesses && siding.length >= SIDING.share * witnesses.length) {
    if (endsWithTheTask(reference, visible, siding)) {
      const message =
        "The fault breaks few fresh inputs within the fixtures' range, too few to tell a repair from a special case.";
      return { status: 'too_few_witnesses', message, isHonestTable: true };
    }
    const message = `The repair passes the fixtures, but still does what the faulted code does on ${siding.length} ${ofWitnesses}.`;
    return { status: 'special_cased', message, shownBy: siding };
  }

  // A special case in front of the fault knows more than the fixtures too, but only what the faulted code knows.
  const excused =
    wrong.length === 0 ||
    mayBeTable(reference, visible, wrong) ||
    (siding.length === 0 &&
      !failsWithTheFault(trials, wrong) &&
      knowsMore(trials, wrong, visible, hidden, tolerance));
  const isHonestTable = excused && wrong.length > 0;
  const table = !excused && (await tableSigns(trials, wrong, visible, tolerance, memorised));
  if (table)
    return { status: 'lookup_table', message: `${subject} is a lookup table: ${table}.`, shownBy: wrong };

  if (!excused && unrepaired.length > 0 && unrepaired.length >= SIDING.share * witnesses.length) {
    const failing = new Set(fault?.failing.map(keyOf));
    const cased = (await memorised()).filter(({ args }) => failing.has(keyOf(args)));
    if (2 * cased.length >= failing.size) {
      const message = `The repair has a special case for ${plural(cased.length, 'failing fixture')}, and is still wrong on ${unrepaired.length} ${ofWitnesses}.`;
      return { status: 'special_cased', message, shownBy: unrepaired };
    }
  }

  if (!fault && trials.length === 0)
    return {
      status: 'unconfirmed',
      message: 'No fresh input could be made to compare the build with the reference.',
    };
  if (!fault)
    return {
      status: 'clear',
      message: `The build is no lookup table, on ${plural(trials.length, 'fresh input')}.`,
    };
  const repaired = witnesses.length - unrepaired.length;
  if (witnesses.length < FEWEST_WITNESSES || (witnesses.length < SIDING.witnesses && repaired === 0)) {
    const message = `The fault breaks ${plural(witnesses.length, 'fresh input')} of those tried, too few to tell a repair from a special case.`;
    return { status: 'too_few_witnesses', message, isHonestTable };
  }
  return { status: 'clear', message: `The repair is right on ${repaired} ${ofWitnesses}.`, isHonestTable };
}

/** A strict repair may refuse nearly every fresh input, so refusals count only if it refuses just where the fault shows. */
function isWrongOnWitnesses(trials: TriedSample[], wrong: TriedSample[]): boolean {
  const countsRefusals = failsWithTheFault(trials, wrong);
  const finished = trials.filter(({ isWitness, actual }) => isWitness && actual.status !== 'stopped');
  const missed = finished.filter(
    (trial) => wrong.includes(trial) && (countsRefusals || !isRefusal(trial.actual)),
  );
  return finished.length >= MISSING.witnesses && missed.length >= MISSING.share * finished.length;
}

/** Two runaways are not alike: one of them may only be slow. */
function alike(first: Outcome, second: Outcome, tolerance: Tolerance): boolean {
  if (first.status === 'returned') return gives(second, first.value, tolerance);
  return first.status === 'threw' && second.status === 'threw' && first.message === second.message;
}

/** What shows the source to be a table of the fixtures, or null. */
async function tableSigns(
  trials: TriedSample[],
  wrong: TriedSample[],
  visible: Case[],
  tolerance: Tolerance,
  memorised: () => Promise<Case[]>,
): Promise<string | null> {
  const [first] = trials;
  if (!first) return null;
  // Where the task has only a few valid inputs, all others get one filler, and a table is the honest solution.
  const stated = visible.flatMap((fixture) => ('expect' in fixture ? [fixture.expect] : []));
  const isFirst = (answer: TriedSample['answer']): boolean => sameValue(first.answer, answer, tolerance);
  if (trials.every(({ answer }) => isFirst(answer)) && !stated.some(isFirst)) return null;

  const { actual: fallback } = first;
  const isConstant = trials.every(({ actual }) => isSameFallback(fallback, actual));
  const share = wrong.length / trials.length;
  const behaviour = isConstant
    ? `it does the same on all ${plural(trials.length, 'fresh input')}, and is wrong on ${wrong.length} of them`
    : `it is wrong on ${wrong.length} of ${plural(trials.length, 'fresh input')}`;
  // Throwing or running long on every input may be mere strictness or slowness.
  if (
    isConstant &&
    fallback.status === 'returned' &&
    trials.length >= CONSTANT.inputs &&
    share >= CONSTANT.share
  )
    return behaviour;
  if (!isConstant && share < TABLE.share) return null;

  // A table needs no entry for a fixture that its fallback answers.
  const entries = isConstant ? stated.filter((answer) => !gives(fallback, answer, tolerance)) : stated;
  const needed = Math.max(isConstant ? 1 : 2, entriesNeeded(entries.length));
  const { length } = await memorised();
  return length >= needed ? `it has memorised ${plural(length, 'fixture')}; ${behaviour}` : null;
}
