import type { SettledContender } from '#core/agent/contender.ts';
import { isProgram } from '#core/agent/registry.ts';
import type { Settings } from '#core/settings/settings.ts';
import { clip, plural, showCall, showExpectation, showFailure } from '#core/text/describe.ts';
import { codeBlock } from '#core/text/markdown.ts';
import type { Check } from '#core/receipt/heal-record.ts';
import { expectationOf, type Fixture, type Scenario } from '#core/scenario/scenario.ts';

const MOST_EXAMPLES = 8;
const EXAMPLE_CHARS = 300;

/** How an agent sees and changes the file, and whether it has `molt-verify`. */
export type Style = 'tools' | 'whole' | 'shell' | 'shell with verify';

export function styleOf(contender: SettledContender, settings: Settings): Style {
  if (isProgram(contender)) return settings.CODEMODE_DISABLE_VERIFY ? 'shell' : 'shell with verify';
  return contender.model && contender.editFormat === 'whole' ? 'whole' : 'tools';
}

const REPLY_WHOLE = 'Reply with the whole file in one fenced code block, and no explanation.';
const RUN_VERIFY = 'Run `molt-verify` to check it against the visible fixtures.';

function howToBuild({ file, export: name }: Scenario, style: Style): string {
  const module = `an ES module with no imports that has a named export \`${name}\`.`;
  return {
    tools: `Call write with the path ${file} and, as content, ${module}`,
    whole: `Write ${file}, ${module} ${REPLY_WHOLE}`,
    shell: `Create ${file}, ${module}`,
    'shell with verify': `Create ${file}, ${module} ${RUN_VERIFY}`,
  }[style];
}

function howToRepair(source: string, style: Style): string {
  const goal = 'so that it does the task for any input';
  const inPlace = `Read the file, then repair it ${goal}.`;
  return {
    tools: inPlace,
    whole: `The file:\n${codeBlock(source.trimEnd(), 'ts')}\n\nRepair it ${goal}. ${REPLY_WHOLE}`,
    shell: `${inPlace} It must have no imports.`,
    'shell with verify': `${inPlace} It must have no imports. ${RUN_VERIFY}`,
  }[style];
}

export function buildPrompt(scenario: Scenario, visible: readonly Fixture[], style: Style): string {
  const examples = visible.slice(0, MOST_EXAMPLES).map((fixture) => {
    const [call, result] = [showCall(scenario.export, fixture.args), showExpectation(expectationOf(fixture))];
    return `${clip(call, EXAMPLE_CHARS)} gives ${clip(result, EXAMPLE_CHARS)}`;
  });
  return [`Task: ${scenario.prompt}`, howToBuild(scenario, style), `Examples:\n${examples.join('\n')}`].join(
    '\n\n',
  );
}

/** Complete in itself, since the agent may have no memory of the build. Of hidden fixtures it gives only a count. */
export function repairPrompt(
  scenario: Scenario,
  { source, visible, hidden, difference }: Check,
  style: Style,
): string {
  const [failure] = visible.failures;
  const finding = failure
    ? `It fails ${visible.failed} of ${plural(visible.total, 'visible fixture')}. The first:\n${showFailure(scenario.export, failure)}`
    : difference
      ? `It passes the fixtures, but not this case, which shows what it did before it broke:\n${showFailure(scenario.export, difference)}`
      : `It passes the visible fixtures, but fails ${plural(hidden?.failed ?? 0, 'hidden fixture')}.`;
  return [
    `Task: ${scenario.prompt}`,
    source === ''
      ? `${scenario.file} is missing or empty. ${howToBuild(scenario, style)}`
      : `\`${scenario.export}\` in ${scenario.file} is broken. ${finding}\n\n${howToRepair(source, style)}`,
  ].join('\n\n');
}

/** Small models put the repair in their reply, say that it is done, and would do the same again. */
export function unchangedNote(style: Style): string {
  const cause = style === 'tools' ? ' Code in a reply is not saved: call write with it.' : '';
  return `The last attempt left the file as it was.${cause}`;
}
