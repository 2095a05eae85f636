import { failuresOf } from '#core/receipt/heal-record.ts';
import type { CodeDetails } from '#core/receipt/code-record.ts';
import type { HealDetails, Receipt } from '#core/receipt/receipt.ts';
import type { TaskDetails } from '#core/receipt/task-record.ts';
import { showCall, showFailure, showOutcome } from '#core/text/describe.ts';

type Texts = (string | null | undefined)[];

const PART_CHARS = 2_000;
/** Of each of a case's call, outcome and expectation. */
const CASE_PART_CHARS = 600;
/** Beyond the first of each check, which the receipt leads with. */
const MORE_CASES = 30;

function ofHeal({ scenario, fault, checks, sources, overfit }: HealDetails): Texts {
  const cases = checks.map((check) =>
    failuresOf(check).map((failure) => showFailure(scenario.export, failure, CASE_PART_CHARS)),
  );
  const others = [...new Set(cases.flatMap((listed) => listed.slice(1)))].slice(0, MORE_CASES);
  const witness = overfit?.witness;
  return [
    scenario.prompt,
    fault?.description,
    ...cases.map(([first]) => first),
    ...others,
    witness && `${showCall(scenario.export, witness.args)} ${showOutcome(witness.actual)}`,
    checks.at(-1)?.source ?? sources.built,
  ];
}

function ofCode({ generation, steps, failure, repeats }: CodeDetails): Texts {
  return [
    generation?.prompt,
    steps.map(({ body }) => body).join('\n'),
    failure?.error,
    failure?.checks?.flatMap(({ ok, name }) => (ok ? [] : name)).join('\n'),
    repeats?.failures.map(({ error }) => error).join('\n'),
  ];
}

function ofTask({ prompt, repos, commands }: TaskDetails): Texts {
  const failed = commands.findLast(({ exitCode }) => exitCode !== 0);
  return [prompt, ...repos.flatMap(({ url, diff }) => [url, diff]), failed?.output.slice(-PART_CHARS)];
}

/** What is searched besides the run's row. It comes from the receipt alone, which sharing makes public. */
export function bodyOf(receipt: Receipt): string {
  const texts =
    receipt.kind === 'heal' ? ofHeal(receipt) : receipt.kind === 'code' ? ofCode(receipt) : ofTask(receipt);
  return [...new Set(texts)].map((text) => text?.slice(0, PART_CHARS).toWellFormed()).join('\n');
}
