import { diffWordsWithSpace } from 'diff';
import { FAULT_KIND_NAMES, type Fault, type FaultKind } from '#core/scenario/faults.ts';
import { seededRandom, shuffled } from '#core/random.ts';
import { batchesOf, inTurns } from '#faults/mutate/batches.ts';
import { became, quote } from '#faults/mutate/edit.ts';
import { mutantsOf, type Mutant } from '#faults/mutate/index.ts';
import { meets, MOST_STEPS, type Case, type Verifier } from './verifier.ts';

export interface Faulted {
  source: string;
  fault: Fault;
}

/** Most faults are caught, so the first few nearly always hold one. */
const FIRST_BATCH = 6;
/** Bounds the search in a long source that its fixtures hardly touch. */
const MOST_SCREENED = 2_000;
/** Each of these may take a whole check's deadline. */
const MOST_RUNAWAYS = 20;
/** With ten times what the source needs, less than any check allows. */
const SPARE_STEPS = 10_000;

/**
 * Makes one edit that a visible fixture catches, chosen by the verifier's seed. A named kind
 * with no such edit gives way to the others. Null when every fault survives.
 */
export async function injectFault(
  verifier: Verifier,
  source: string,
  kind: FaultKind | 'any',
  visible: Case[],
  all = mutantsOf(source),
): Promise<Faulted | null> {
  const random = seededRandom(verifier.seed);
  const byKind = Map.groupBy(shuffled(all, random), (mutant) => mutant.kind);
  const others = shuffled(FAULT_KIND_NAMES, random).filter((name) => name !== kind);

  for (const kinds of kind === 'any' ? [others] : [[kind], others]) {
    // Kinds take turns, or the one with the most sites would nearly always win.
    const mutants = [...inTurns(kinds.map((name) => byKind.get(name) ?? []))].slice(0, MOST_SCREENED);
    const caught = await firstCaught(verifier, mutants, visible);
    if (!caught) continue;
    const requested = kind === 'any' || kind === caught.kind ? {} : { requested: kind };
    return {
      source: caught.source,
      fault: {
        kind: caught.kind,
        ...requested,
        line: firstChangedLine(source, caught.source),
        description: caught.description,
      },
    };
  }
  return null;
}

async function firstCaught(verifier: Verifier, mutants: Mutant[], visible: Case[]): Promise<Mutant | null> {
  const calls = visible.map(({ args, steps = SPARE_STEPS }) => ({
    args,
    steps: Math.min(MOST_STEPS, SPARE_STEPS + 10 * steps),
  }));
  const runaways: Mutant[] = [];
  for (const batch of batchesOf(mutants, FIRST_BATCH)) {
    // Not `screen`, which hides a runaway behind an earlier wrong value: each check would wait for it.
    const sources = batch.map((mutant) => mutant.source);
    const observations = await verifier.observe(sources, calls, { stopAtRunaway: true });
    for (const [index, mutant] of batch.entries()) {
      const outcomes = (observations[index] ?? []).map(({ outcome }) => outcome);
      if (outcomes.some(({ status }) => status === 'invalid')) continue;
      if (outcomes.some(({ status }) => status === 'stopped')) runaways.push(mutant);
      else if (outcomes.some((outcome, at) => !meets(visible[at] as Case, outcome, verifier.tolerance)))
        return mutant;
    }
  }
  // The budget above is tight: a mutant that it stopped may be slow and still correct.
  for (const mutant of runaways.slice(0, MOST_RUNAWAYS)) {
    const [failure] = (await verifier.check(mutant.source, visible)).failures;
    if (failure && failure.actual.status !== 'invalid') return mutant;
  }
  return null;
}

/** Applies the fault that a scenario gives. Whether a fixture catches it is for the caller to check. */
export function givenFault(
  reference: string,
  fault: { find: string; replace: string } | { source: string },
): Faulted {
  const source = 'source' in fault ? fault.source : reference.replace(fault.find, () => fault.replace);
  const line = firstChangedLine(reference, source);
  return 'source' in fault
    ? { source, fault: { kind: 'source', line, description: describeChange(reference, source) } }
    : { source, fault: { kind: 'replace', line, description: describeSwap(fault.find, fault.replace) } };
}

function firstChangedLine(before: string, after: string): number {
  const [old, lines] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  const index = lines.findIndex((line, at) => line !== old[at]);
  return index < 0 ? lines.length : index + 1;
}

function describeSwap(before: string, after: string): string {
  if (after.trim() === '') return `${quote(before.trim())} was removed`;
  return before.trim() === '' ? `${quote(after.trim())} was added` : became(before.trim(), after.trim());
}

/** Names the change when it is a single one. */
function describeChange(before: string, after: string): string {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: 100 }) ?? [];
  const [removed, added] = [parts.filter((part) => part.removed), parts.filter((part) => part.added)];
  const [old, fresh] = [removed[0]?.value ?? '', added[0]?.value ?? ''];
  const isSingle = parts.slice(1, -1).every((part) => part.added || part.removed);
  return isSingle && removed.length <= 1 && added.length <= 1 && (old + fresh).trim() !== ''
    ? describeSwap(old, fresh)
    : "The scenario's own faulty module took the reference's place";
}
