import type { CodeDetails, Repeats } from '#core/receipt/code-record.ts';
import { plural } from '#core/text/describe.ts';

/** One part of a step, or of the run, that differs between two runs. */
export interface StepChange {
  part: string;
  title: string;
  texts: readonly [string, string];
}

export function showRepeats({ ran, passed }: Repeats): string {
  return `${ran - passed} of ${plural(ran, 'repetition')} failed`;
}

function partsOfStep({ steps, finished, failure }: CodeDetails, index: number): Record<string, string> {
  const { body = '', capabilities = [], input, props } = steps[index] ?? {};
  const done = finished[index];
  return {
    code: body,
    capabilities: capabilities.join('\n'),
    input: JSON.stringify(input === undefined ? props : input, null, 2) ?? '',
    error: failure?.step === index ? failure.error : '',
    output: done ? JSON.stringify(done.output, null, 2) : '',
  };
}

function partsOfRun({ repeats, generation }: CodeDetails): Record<string, string> {
  const failures = (repeats?.failures ?? []).map(
    ({ repetitions, step, error }) => `${repetitions.length} in step ${step + 1}: ${error}`,
  );
  return {
    prompt: generation?.prompt ?? '',
    reply: generation?.raw ?? '',
    repetitions: repeats ? [showRepeats(repeats), ...failures].join('\n') : '',
  };
}

function differing(
  subject: string,
  before: Record<string, string>,
  after: Record<string, string>,
): StepChange[] {
  return Object.entries(after)
    .filter(([part, text]) => text !== before[part])
    .map(([part, text]) => ({ part, title: `${subject}, ${part}`, texts: [before[part] ?? '', text] }));
}

export function changesOf(before: CodeDetails, after: CodeDetails): StepChange[] {
  const ofSteps = Array.from({ length: Math.max(before.steps.length, after.steps.length) }, (_, index) => {
    const name = (after.steps[index] ?? before.steps[index])?.name;
    return differing(
      `Step ${index + 1}${name ? `: ${name}` : ''}`,
      partsOfStep(before, index),
      partsOfStep(after, index),
    );
  });
  return [...differing('The run', partsOfRun(before), partsOfRun(after)), ...ofSteps.flat()];
}

/** What can be said of two runs whose results do not differ, and null if they do. */
export function likenessOf(before: CodeDetails, after: CodeDetails): string | null {
  if (changesOf(before, after).some(({ part }) => ['output', 'error', 'reply', 'repetitions'].includes(part)))
    return null;
  if (after.steps.length === 0) return null;
  if (after.repeats)
    return `In both runs ${showRepeats(after.repeats)}, and the one repetition that each receipt keeps ended in the same way.`;
  return after.failure
    ? 'Both runs failed in the same way.'
    : 'Every step gave the same output in both runs.';
}
