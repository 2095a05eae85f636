import { clip, inert, plural } from '#core/text/describe.ts';
import { describeProblem } from '#core/errors.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import type { TerminalView } from '#core/text/terminal.ts';
import { isFields, type Value } from '#core/value/value.ts';
import { escaped } from './output.ts';

export type FileCheck = ScenarioCheck & { file: string };

const LINE_CHARS = 160;
const MOST_DIFF_LINES = 6;

/** One line of YAML that is also safe to print: every character outside plain text is an escape. */
function flow(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (!isFields(value)) {
    return JSON.stringify(value).replace(/[\p{C}\p{Zl}\p{Zp}\ufffd]/gu, escaped);
  }
  const fields = Object.entries(value).map(
    ([key, item]) => `${/^[$a-z]\w*$/i.test(key) ? key : flow(key)}: ${flow(item)}`,
  );
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}

function headline({ ok, problems, fixtures, mutants }: ScenarioCheck): string {
  if (!ok) return plural(problems.length, 'problem');
  if (fixtures.length === 0) return 'valid; without a reference its fixtures get no score';
  const share = mutants.total > 0 ? ` (${Math.floor((100 * mutants.caught) / mutants.total)}%)` : '';
  return `valid; its fixtures catch ${mutants.caught} of ${plural(mutants.total, 'mutant')}${share}`;
}

export function showCheck(view: TerminalView, check: FileCheck): string {
  const { file, ok, problems, mutants, suggestions } = check;
  const diff = (style: 'red' | 'green', mark: string, code: string): string[] =>
    code
      .split('\n')
      .filter((line) => line.trim() !== '')
      .slice(0, MOST_DIFF_LINES)
      .map((line) => view.paint(style, `      ${mark} ${clip(line.trim(), LINE_CHARS)}`));

  const lines = [
    `${view.paint(ok ? 'green' : 'red', ok ? '✓' : '✗')} ${view.paint('bold', file)}: ${headline(check)}`,
    ...problems.map((problem) => `  ${inert(describeProblem(problem))}`),
  ];
  if (mutants.survivors.length > 0) lines.push('  Survivors, by their line in the reference:');
  for (const { line, kind, description, before, after } of mutants.survivors) {
    lines.push(
      `    line ${line}: ${inert(description)} (${kind})`,
      ...diff('red', '-', before),
      ...diff('green', '+', after),
    );
  }
  if (suggestions.length > 0) {
    lines.push(
      "  These fixtures would catch more. The answers are the reference's, so check them before you paste:",
    );
  } else if (mutants.survivors.length > 0) {
    lines.push('  No input was found that tells these from the reference. They may change nothing.');
  }
  for (const { fixture, catches } of suggestions)
    lines.push(`  - ${flow(fixture)} ${view.paint('dim', `# catches ${catches}`)}`);
  return lines.join('\n');
}
