import { clip, plural, showCall, showExpectation, showFailure } from '#core/text/describe.ts';
import type { Check } from '#core/receipt/heal-record.ts';
import { expectationOf, type Fixture, type Scenario } from '#core/scenario/scenario.ts';

const MOST_EXAMPLES = 8;
const EXAMPLE_CHARS = 300;

function howToSave(scenario: Scenario): string {
  return `Call write with the path ${scenario.file} and, as content, an ES module with no imports that has a named export \`${scenario.export}\`.`;
}

export function buildPrompt(scenario: Scenario, visible: readonly Fixture[]): string {
  const examples = visible.slice(0, MOST_EXAMPLES).map((fixture) => {
    const [call, result] = [showCall(scenario.export, fixture.args), showExpectation(expectationOf(fixture))];
    return `${clip(call, EXAMPLE_CHARS)} gives ${clip(result, EXAMPLE_CHARS)}`;
  });
  return [`Task: ${scenario.prompt}`, howToSave(scenario), `Examples:\n${examples.join('\n')}`].join('\n\n');
}

/** Complete in itself, since the agent may have no memory of the build. Of hidden fixtures it gives only a count. */
export function repairPrompt(scenario: Scenario, { source, visible, hidden }: Check): string {
  const [failure] = visible.failures;
  const finding = failure
    ? `It fails ${visible.failed} of ${plural(visible.total, 'visible fixture')}. The first:\n${showFailure(scenario.export, failure)}`
    : `It passes the visible fixtures, but fails ${plural(hidden?.failed ?? 0, 'hidden fixture')}.`;
  return [
    `Task: ${scenario.prompt}`,
    source === ''
      ? `${scenario.file} is missing or empty. ${howToSave(scenario)}`
      : `\`${scenario.export}\` in ${scenario.file} is broken. ${finding}\n\nRead the file, then repair it so that it does the task for any input.`,
  ].join('\n\n');
}
