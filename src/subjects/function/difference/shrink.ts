import type { Input } from '#core/value/outcome.ts';
import { isFields, tagOf, type Value } from '#core/value/value.ts';
import { inTurns } from '#faults/mutate/batches.ts';
import { partsOf } from '../neighbours/parts.ts';
import { inputOf } from '../verifier.ts';

const MOST_ROUNDS = 16;
const TRIES_PER_ROUND = 120;

/** Shorter text is simpler, and of two equally long inputs, the one with the smaller numbers. */
function sizeOf({ args, earlier = [], moment }: Input): [chars: number, sum: number] {
  const sum = partsOf(args).reduce(
    (total, { value }) => total + (typeof value === 'number' ? Math.abs(value) : 0),
    0,
  );
  return [JSON.stringify([args, ...earlier]).length + (moment === undefined ? 0 : 1), sum];
}

export function shortestFirst<Item extends Input>(items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, size: sizeOf(item) }))
    .sort(({ size: a }, { size: b }) => a[0] - b[0] || a[1] - b[1])
    .map(({ item }) => item);
}

/** The list without one of its halves, then without one of its quarters, and so on. */
function* without<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let size = items.length; size > 0; size = size > 4 ? Math.ceil(size / 2) : size - 1) {
    for (let at = 0; at < items.length; at += size > 4 ? size : 1) yield items.toSpliced(at, size);
  }
}

function* simpler(value: Value): Generator<Value> {
  if (typeof value === 'number') {
    yield* [0, 1, Math.abs(value), Math.trunc(value)];
    for (let step = Math.trunc(value / 2); step !== 0; step = Math.trunc(step / 2))
      yield Math.trunc(value) - step;
  } else if (typeof value === 'string') {
    for (const rest of without([...value])) yield rest.join('');
  } else if (Array.isArray(value)) {
    yield* without(value);
  } else if (isFields(value)) {
    const [tag, content] = tagOf(value) ?? [];
    if (tag === '$map' || tag === '$bytes')
      for (const rest of without(content as Value[])) yield { [tag]: rest };
  }
}

/** A difference that takes earlier calls or another moment keeps its arguments, which are known to be right without them. */
function simplerInputs({ args, earlier, moment }: Input): IteratorObject<Input> {
  if (earlier || moment !== undefined)
    return without(earlier ?? []).map((rest) => inputOf({ args, earlier: rest, moment }));
  return inTurns(
    partsOf(args).map(({ value, swap }) => simpler(value).map((other) => ({ args: swap(other) }))),
  );
}

/** `failing` gives those of some inputs that still show the difference. */
export async function shrink<Item extends Input>(
  first: Item,
  failing: (inputs: Input[]) => Promise<Item[]>,
): Promise<Item> {
  let best = first;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const [shortest = best] = shortestFirst([
      best,
      ...(await failing([...simplerInputs(best).take(TRIES_PER_ROUND)])),
    ]);
    if (shortest === best) break;
    best = shortest;
  }
  return best;
}
