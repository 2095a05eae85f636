import type { Input } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import { inTurns } from '#faults/mutate/batches.ts';
import type { SourceChange } from './change.ts';
import type { Comparer, Comparison } from './compare.ts';
import type { Inputs } from './inputs.ts';

/** Fresh inputs in each round, besides those that are steered at a boundary. */
const ROUNDS = [300, 300, 60, 60];
const FULL_ROUNDS = 2;
const BOUNDARIES = 100;
const MOST_STEERED = 150;
const MOMENTS = 300;
/** Inputs that are called again after others are short, so that the sequence can be shown. */
const MOST_REPEATED_CHARS = 300;

/** An input that came close to the boundary of a comparison. */
interface Approach {
  place: number;
  args: Value[];
  left: number;
  right: number;
  /** Whether the search has gone on from here. */
  followed: boolean;
}

/** The changed lines first, and then the others by how near they are to one. */
function linesToWatch(source: string, changed: number[]): number[] {
  const lines = new Set(changed);
  const total = source.split('\n').length;
  for (const line of lines.size > 0 ? lines : lines.add(1)) {
    if (line > 1) lines.add(line - 1);
    if (line < total) lines.add(line + 1);
  }
  return [...lines];
}

/**
 * Compares the two programs in rounds. Each round goes on from the inputs that came closest to a
 * comparison's boundary or took a new path, and the caller stops it once it has seen enough.
 */
export async function* search(
  comparer: Comparer,
  inputs: Inputs,
  sources: Record<'correct' | 'repair', string>,
  { lines }: SourceChange,
  leads: Input[],
): AsyncGenerator<Comparison[]> {
  const watch = {
    correct: linesToWatch(sources.correct, lines.correct),
    repair: linesToWatch(sources.repair, lines.repair),
  };
  const closest = new Map<string, Approach>();
  const paths = new Map<string, Value[]>();

  function learn({ args, correct, actual, expected, earlier }: Comparison): void {
    if (!expected || earlier) return;
    // A product that has a factor of 1 can be steered to any number.
    const sort = args.includes(1) ? 'with 1' : '';
    for (const [side, { compared = [] }] of [correct, actual].entries()) {
      for (const [place, left, right] of compared) {
        const key = [side, place, sort].join();
        const known = closest.get(key);
        if (!known || Math.abs(left - right) < Math.abs(known.left - known.right))
          closest.set(key, { place, args, left, right, followed: false });
      }
    }
    const path = [correct, actual].map(({ compared = [] }) =>
      compared.map(([place, left, right]) => [place, Math.sign(left - right)]),
    );
    const { outcome } = correct;
    const answer = outcome.status === 'returned' && (typeof outcome.value === 'boolean' ? outcome.value : 0);
    const key = [path, answer, Math.sign(correct.steps - actual.steps)].join();
    if (!paths.has(key)) paths.set(key, args);
  }

  const fixtures = inputs.origins.slice(0, BOUNDARIES).map((args) => ({ args }));
  let aimed: Input[] = [...fixtures, ...inputs.boundaries(BOUNDARIES)];
  let origins = inputs.origins;
  for (const [round, count] of ROUNDS.entries()) {
    // They take turns, so that a slow program still gets some of each.
    const wanted = inTurns([aimed, inputs.near(origins, comparer.affordable(count))]);
    const batch = withinBudget(comparer, await comparer.usable([...(round === 0 ? leads : []), ...wanted]));
    let compared = await comparer.compare(batch, { watch });
    // The last call's inspection covers all the calls before it.
    const last = compared.at(-1);
    if (last?.actual.overwrote && !last.correct.overwrote)
      compared = await comparer.compare(batch, { audit: true });
    yield compared;

    compared.forEach(learn);
    const steered: Input[] = [];
    for (const approach of [...closest.values()].sort((a, b) => a.place - b.place)) {
      const { args, left, right, followed } = approach;
      if (followed || left === right || steered.length >= MOST_STEERED) continue;
      steered.push(...inputs.steered(args, left, right));
      approach.followed = true;
    }
    aimed = [...(round === 0 ? inOtherCircumstances(inputs, compared) : []), ...steered];
    origins = [
      ...paths.values(),
      ...[...closest.values()].map(({ args }) => args),
      ...inputs.origins.slice(0, paths.size + 1),
    ];
    if (round + 1 >= FULL_ROUNDS && steered.length === 0) return;
  }
}

/** Calls on which the two agreed, made again after other calls and, if either program looks, at other moments. */
function inOtherCircumstances(inputs: Inputs, compared: Comparison[]): Input[] {
  const agreed = compared.filter(({ expected, differs }) => expected && !differs);
  const argsOf = (some: Comparison[]): Value[][] => some.map(({ args }) => args);
  return [
    ...inputs.repeated(argsOf(agreed).filter((args) => JSON.stringify(args).length <= MOST_REPEATED_CHARS)),
    ...inputs.atOtherMoments(
      argsOf(agreed.filter(({ correct, actual }) => correct.ambient || actual.ambient)),
      MOMENTS,
    ),
  ];
}

/** The first inputs that there is time for. Each earlier call counts too. */
function withinBudget(comparer: Comparer, inputs: Input[]): Input[] {
  const callsOf = ({ earlier = [] }: Input): number => 1 + earlier.length;
  let left = comparer.affordable(inputs.reduce((sum, input) => sum + callsOf(input), 0));
  return inputs.filter((input) => callsOf(input) <= left && (left -= callsOf(input)) >= 0);
}
