import { LIMITS } from '#core/limits.ts';

/** Keeps a batch of long sources small enough to send, and to compile within a screening's deadline. */
const BATCH_CHARS = 400_000;
const GROWTH = 4;

/**
 * Groups candidates for screening. Batches start at `first` and grow, so that a search which
 * ends early is cheap. A candidate that is too long to be a function is left out.
 */
export function* batchesOf<Candidate extends { source: string }>(
  candidates: Iterable<Candidate>,
  first: number,
): Generator<Candidate[]> {
  let [batch, chars, size]: [Candidate[], number, number] = [[], 0, first];
  for (const candidate of candidates) {
    const { length } = candidate.source;
    if (length > LIMITS.sourceChars) continue;
    batch.push(candidate);
    chars += length;
    if (batch.length < size && chars < BATCH_CHARS) continue;
    yield batch;
    [batch, chars, size] = [[], 0, Math.min(size * GROWTH, LIMITS.candidatesPerBatch)];
  }
  if (batch.length > 0) yield batch;
}

/** One item from each list in turn, until all are used up. */
export function* inTurns<Item>(lists: readonly Iterable<Item>[]): Generator<Item> {
  const waiting = lists.map((list) => list[Symbol.iterator]());
  for (let iterator = waiting.shift(); iterator; iterator = waiting.shift()) {
    const next = iterator.next();
    if (next.done) continue;
    yield next.value;
    waiting.push(iterator);
  }
}
