import { sameValue, type Tolerance } from '#core/value/compare.ts';
import type { Outcome } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import { Neighbours, simplestFirst } from '../neighbours/index.ts';
import { affordable, allowanceFor, CANDIDATE_FLOOR, probe } from '../neighbours/probe.ts';
import { onlyValid } from '../neighbours/valid.ts';
import type { Case, Verifier } from '../verifier.ts';

export interface Suspect {
  source: string;
  /** What it took on each visible fixture. */
  steps: number[];
}

/** What a source that passes every fixture is judged against. */
export interface Background {
  /** The program before the fault. For a build, the reference. */
  correct: string;
  reference: string | undefined;
  /** With the arguments of visible fixtures that it fails. Null for a build. */
  fault: { source: string; failing: Value[][] } | null;
  visible: Case[];
  /** The scenario's own word on which inputs the task allows. */
  valid?: string;
  prompt?: string;
}

/** A fresh input whose answer is known. It is a witness if the faulted program gets it wrong. */
export interface Sample {
  args: Value[];
  answer: Value;
  faulted: Outcome | null;
  isWitness: boolean;
}

export type TriedSample = Sample & { actual: Outcome };

const INPUTS = { nearFailures: 120, nearAll: 100, deeper: 600 };
/** With fewer than this, the search goes one round deeper. */
const PLENTY = 16;
const MOST_ANSWER_CHARS = 50_000;
/** Answers that tend to mean "this input makes no sense". */
const NON_ANSWERS = ['"$undefined"', '"$number"'];
const RETRIED_ALONE = 5;

export function gives(outcome: Outcome, answer: Value, tolerance: Tolerance): boolean {
  return outcome.status === 'returned' && sameValue(answer, outcome.value, tolerance);
}

/** Tells an answer from what a program returns for an input that makes no sense to it. */
export function isAnswerTo(visible: Case[]): (value: Value) => boolean {
  const stated = JSON.stringify(visible.map((fixture) => 'expect' in fixture && fixture.expect));
  const unstated = ['"$opaque"', ...NON_ANSWERS.filter((tag) => !stated.includes(tag))];
  return (value) => {
    const text = JSON.stringify(value);
    return text.length <= MOST_ANSWER_CHARS && !unstated.some((tag) => text.includes(tag));
  };
}

/** Varies the visible fixtures, and keeps the inputs on which the correct program and the reference agree. */
export async function gatherSamples(verifier: Verifier, background: Background): Promise<Sample[]> {
  const { correct, reference, fault, visible } = background;
  const { tolerance } = verifier;
  const steps = allowanceFor(visible);
  const neighbours = new Neighbours(visible, verifier.seed);
  const near = (origins: Value[][], count: number): Value[][] =>
    neighbours.familiar(origins, affordable(count, steps));
  const isAnswer = isAnswerTo(visible);

  async function answer(calls: Value[][]): Promise<Sample[]> {
    const allowed = await onlyValid(
      verifier,
      background.valid,
      calls.map((args) => ({ args })),
    );
    const inputs = allowed.map(({ args }) => args);
    // The reference never shares an isolate with the agent's build, nor a runaway fault with either.
    const [answers, second, faults] = await Promise.all(
      [correct, reference === correct ? undefined : reference, fault?.source].map(async (source) =>
        source === undefined ? null : (await probe(verifier, [source], inputs, steps))[0],
      ),
    );
    return inputs.flatMap((args, at) => {
      const [outcome, confirming, faulted = null] = [answers?.[at], second?.[at], faults?.[at]];
      if (outcome?.status !== 'returned' || !isAnswer(outcome.value)) return [];
      if (confirming && !gives(confirming, outcome.value, tolerance)) return [];
      const isWitness = faulted !== null && !gives(faulted, outcome.value, tolerance);
      return [{ args, answer: outcome.value, faulted, isWitness }];
    });
  }

  const [failing, valid] = [fault?.failing ?? [], visible.filter((fixture) => 'expect' in fixture)];
  const all = valid.map(({ args }) => args);
  const samples = await answer([
    ...near(failing, INPUTS.nearFailures),
    ...near(all, INPUTS.nearAll + (fault ? 0 : INPUTS.nearFailures)),
  ]);

  // Some faults show on few inputs, and some tasks nearly always have one answer. Look near the exceptions.
  const byAnswer = Map.groupBy(samples, (sample) => JSON.stringify(sample.answer));
  const [usual, mostly = []] = [...byAnswer].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const unusual = samples.filter((sample) => !mostly.includes(sample));
  const witnesses = samples.filter(({ isWitness }) => isWitness);
  const origins = [
    ...(fault && witnesses.length < PLENTY ? [...failing, ...witnesses.map(({ args }) => args)] : []),
    ...(unusual.length < PLENTY
      ? [...valid.filter(({ expect }) => JSON.stringify(expect) !== usual), ...unusual].map(
          ({ args }) => args,
        )
      : []),
  ];
  const deeper = await answer(near(origins, INPUTS.deeper));
  const telling = deeper.filter((sample) => sample.isWitness || JSON.stringify(sample.answer) !== usual);
  return [...samples, ...telling.slice(0, INPUTS.nearAll)];
}

/** Runs the source on the samples, in an isolate of its own. `visible` holds the steps that it took itself. */
export async function tryOn(
  verifier: Verifier,
  source: string,
  samples: Sample[],
  visible: Case[],
): Promise<TriedSample[]> {
  const steps = CANDIDATE_FLOOR + allowanceFor(visible);
  const run = async (some: Sample[]): Promise<TriedSample[]> => {
    const inputs = some.map(({ args }) => args);
    const [outcomes = []] = await probe(verifier, [source], inputs, steps);
    return some.map((sample, at) => ({ ...sample, actual: outcomes[at] as Outcome }));
  };
  const witnessesFirst = (some: Sample[]): Sample[] =>
    some.toSorted((a, b) => Number(b.isWitness) - Number(a.isWitness));

  const trials = await run(witnessesFirst(samples).slice(0, affordable(samples.length, steps)));
  if (trials.some(({ actual }) => actual.status !== 'stopped' || actual.cause === 'steps')) return trials;
  // One input may have brought the isolate down, which must neither convict the source nor acquit it.
  const alone: TriedSample[] = [];
  for (const sample of witnessesFirst(simplestFirst(samples)).slice(0, RETRIED_ALONE))
    alone.push(...(await run([sample])));
  return alone;
}
