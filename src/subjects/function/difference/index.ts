import type { Witness } from '#core/receipt/heal-record.ts';
import type { Failure, Input } from '#core/value/outcome.ts';
import type { Background, Suspect } from '../overfit/samples.ts';
import { abridge, caseOf, inputOf, type Case, type Verifier } from '../verifier.ts';
import { Comparer, isDifference, type Comparison, type Difference } from './compare.ts';
import { Evidence, isSideEffect, type Hearing } from './evidence.ts';
import { Inputs } from './inputs.ts';
import { search } from './search.ts';
import { shortestFirst, shrink } from './shrink.ts';

/** The calls that are made again before one that differed only in their company. */
const MOST_EARLIER = 120;

export interface Leads extends Pick<Hearing, 'change' | 'learned' | 'isHonestTable' | 'missesTheFault'> {
  /** Inputs that the repair is known to get wrong. */
  suspected: Input[];
}

export interface SearchResult {
  /** The inputs on which the two were compared. */
  compared: number;
  /** Those on which they differed, or the repair did not finish. */
  differing: number;
  /** The shortest difference that happens again in an isolate of its own, and whether it counts against the repair. */
  found: { failure: Failure; witness: Witness; counts: boolean } | null;
}

/** Looks for an input on which a repair that passes every fixture differs from the code before the fault. */
export async function findDifference(
  verifier: Verifier,
  suspect: Suspect,
  background: Background,
  hidden: readonly Case[],
  leads: Leads,
): Promise<SearchResult> {
  const { change, learned, suspected } = leads;
  const { source } = suspect;
  const sources = { correct: background.correct, repair: source };
  const comparer = new Comparer(verifier, suspect, background, hidden);
  const inputs = new Inputs(background.visible, sources, change, verifier.seed);
  const steps = Math.max(0, ...background.visible.map((fixture) => fixture.steps ?? 0));
  let evidence: Evidence | undefined;
  const compared: Comparison[] = [];
  const result = (found: SearchResult['found']): SearchResult => ({
    compared: compared.filter(({ expected }) => expected).length,
    differing: compared.filter(isDifference).length,
    found,
  });

  /** On the full budget, as `molt verify` will run it. State in a global shows only after other calls. */
  async function confirm(difference: Difference, counts: boolean): Promise<SearchResult['found']> {
    const before = compared
      .slice(0, compared.indexOf(difference))
      .slice(-MOST_EARLIER)
      .map(({ args }) => args);
    const isPlain =
      !difference.earlier && difference.actual.outcome.status !== 'stopped' && compared.includes(difference);
    for (const earlier of [difference.earlier, ...(isPlain ? [[difference.args], before] : [])]) {
      const again = { ...difference, earlier };
      const [ofRepair, ofCorrect] = await Promise.all(
        [source, sources.correct].map((each) => verifier.check(each, [{ ...caseOf(again), steps }])),
      );
      const [failure] = ofRepair?.failures ?? [];
      if (!failure || !ofCorrect?.outcomes[0] || ofCorrect.failed.length > 0) continue;
      const [faulted] = background.fault ? await comparer.outcomesOf(background.fault.source, [again]) : [];
      const { flaw, actual } = failure;
      const witness = {
        ...inputOf(again),
        ...(flaw && { flaw }),
        correct: abridge(ofCorrect.outcomes[0]),
        // On this tight a budget, a stop says nothing certain.
        faulted: faulted && faulted.status !== 'stopped' ? abridge(faulted) : null,
        actual,
      };
      return { failure, witness, counts: counts || isSideEffect(again) };
    }
    return null;
  }

  async function shortestOf(differences: Difference[], evidence: Evidence): Promise<SearchResult['found']> {
    const isFamiliar = (each: Difference): boolean => evidence.isFamiliar(each);
    // An input like the fixtures' makes the better example, and one that finishes is the cheaper to run again.
    const preferring = (some: Difference[], wanted: (each: Difference) => boolean): Difference[] =>
      some.some(wanted) ? some.filter(wanted) : some;
    const finishes = ({ actual }: Difference): boolean => actual.outcome.status !== 'stopped';
    const [first] = shortestFirst(preferring(preferring(differences, finishes), isFamiliar));
    if (!first) return null;
    if (!finishes(first)) return confirm(first, true);
    const isAlike = (other: Difference): boolean =>
      other.flaw === first.flaw &&
      other.actual.outcome.status === first.actual.outcome.status &&
      (isFamiliar(other) || !isFamiliar(first));
    const shortest = await shrink(first, async (simpler) => {
      const again = await comparer.compare(await comparer.usable(simpler), {
        audit: first.flaw === 'builtin',
      });
      return evidence.undisputed(again.filter(isDifference).filter(isAlike));
    });
    return (shortest !== first && (await confirm(shortest, true))) || confirm(first, true);
  }

  for await (const round of search(comparer, inputs, sources, change, [...learned, ...suspected])) {
    compared.push(...round);
    if (!round.some(isDifference)) continue;
    evidence ??= new Evidence({ verifier, comparer, source, background, ...leads });
    const found = await shortestOf(await evidence.against(compared), evidence);
    if (found) return result(found);
  }
  const differences = shortestFirst(compared.filter(isDifference));
  const excused = differences.find(({ actual }) => actual.outcome.status !== 'stopped') ?? differences[0];
  return result(excused ? await confirm(excused, false) : null);
}
