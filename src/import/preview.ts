import * as z from 'zod';
import { hiddenFlags } from '#core/scenario/hidden.ts';
import { expectationOf, type Scenario } from '#core/scenario/scenario.ts';
import { clip, showCall, showExpectation, showOutcome } from '#core/text/describe.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { meets, Verifier } from '#subjects/function/verifier.ts';

export const previewSchema = z.object({
  name: z.string(),
  rows: z.array(
    z.object({
      call: z.string(),
      expected: z.string(),
      hidden: z.boolean(),
      passes: z
        .boolean()
        .nullable()
        .describe('Whether the reference passes it. Null if that was not checked'),
      actual: z.string().optional().describe('What the reference did instead'),
    }),
  ),
});
export type Preview = z.output<typeof previewSchema>;

const SHOWN_CHARS = 300;

/** A scenario's fixtures from position `first` on, as calls and results, checked against its reference. */
export async function previewOf(sandbox: Sandbox, scenario: Scenario, first = 0): Promise<Preview> {
  const { name, reference, tolerance } = scenario;
  const fixtures = scenario.fixtures.slice(first);
  const hidden = hiddenFlags(scenario.fixtures).slice(first);
  const measured =
    reference === undefined ? null : await new Verifier(sandbox, scenario, 1).measure(reference, fixtures);
  const rows = fixtures.map((fixture, index) => {
    const outcome = measured?.outcomes[index];
    const ran = outcome && !(outcome.status === 'stopped' && outcome.cause === 'skipped');
    const passes = ran ? meets(expectationOf(fixture), outcome, tolerance) : null;
    return {
      call: clip(showCall(scenario.export, fixture.args), SHOWN_CHARS),
      expected: clip(showExpectation(fixture), SHOWN_CHARS),
      hidden: hidden[index] === true,
      passes,
      ...(outcome && !passes && { actual: clip(showOutcome(outcome), SHOWN_CHARS) }),
    };
  });
  return { name, rows };
}
