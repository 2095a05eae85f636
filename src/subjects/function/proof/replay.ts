import { plural } from '#core/text/describe.ts';
import type { Check } from '#core/receipt/heal-record.ts';
import type { Failure, Outcome, Report } from '#core/value/outcome.ts';
import { rulesOf, type HealReceipt } from '#core/receipt/receipt.ts';
import type { Fixture, Scenario } from '#core/scenario/scenario.ts';
import { canonicalJson } from '#core/receipt/signing.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { checkBothWays } from '../order.ts';
import { caseOf, Verifier, type Case } from '../verifier.ts';
import type { Finding } from './finding.ts';
import { matchScenario } from './hidden.ts';

const nameOf = ({ phase, attempt }: Check): string =>
  `The ${phase} check${attempt ? ` of attempt ${attempt}` : ''}`;

const rerun = (verifier: Verifier, { phase, source }: Check, cases: Case[]): Promise<Report> =>
  phase === 'accept' ? checkBothWays(verifier, source, cases) : verifier.check(source, cases);

function conclude(subject: Finding['subject'], problems: string[], success: string): Finding[] {
  return problems.length > 0
    ? problems.map((message) => ({ subject, status: 'failed', message }))
    : [{ subject, status: 'confirmed', message: success }];
}

/** Runs a heal receipt's sources again: on its visible fixtures and, given the scenario, on the hidden ones. */
export async function replay(
  sandbox: Sandbox,
  receipt: HealReceipt,
  scenario?: Scenario,
): Promise<Finding[]> {
  const verifier = new Verifier(sandbox, { ...receipt.scenario, rules: rulesOf(receipt) }, receipt.seed);
  const findings = [
    ...(await replayVisible(verifier, receipt)),
    ...(await replayDifferences(verifier, receipt)),
    ...(await replayWitness(verifier, receipt)),
  ];
  const { count } = receipt.scenario.hidden;
  if (scenario) {
    const { finding, hidden } = matchScenario(receipt, scenario);
    findings.push(finding);
    if (hidden?.length) findings.push(...(await replayHidden(verifier, receipt, hidden, scenario.reference)));
  } else if (count > 0) {
    const message = `The receipt has only a digest of ${plural(count, 'hidden fixture')}. Running those takes the scenario.`;
    findings.push({ subject: 'hidden', status: 'unconfirmed', message });
  }
  return findings;
}

async function replayVisible(verifier: Verifier, receipt: HealReceipt): Promise<Finding[]> {
  const { checks, sources, scenario, verdict } = receipt;
  const problems: string[] = [];
  for (const check of checks) {
    const cases = scenario.fixtures.map((fixture, at) => ({ ...fixture, steps: check.steps?.[at] }));
    const { failed } = await rerun(verifier, check, cases);
    const { visible, hidden, ok } = check;
    if (failed.length !== visible.failed)
      problems.push(
        `${nameOf(check)} records ${plural(visible.failed, 'failure')}, and now has ${failed.length}.`,
      );
    else if (visible.failures.some(({ index }) => !failed.includes(index)))
      problems.push(`${nameOf(check)} now fails other fixtures than it records.`);
    else if (ok !== (visible.failed === 0 && !hidden?.failed && !check.difference))
      problems.push(`${nameOf(check)} contradicts its own counts.`);
  }
  const has = (phase: Check['phase'], ok: boolean, source: string | null): boolean =>
    checks.some((check) => check.phase === phase && check.ok === ok && check.source === source);
  if (verdict === 'HEALED' && !(has('detect', false, sources.faulted) && has('accept', true, sources.healed)))
    problems.push(
      'The verdict is HEALED, but the checks do not show the faulted source failing and the healed one passing.',
    );
  const success =
    checks.length > 0
      ? `Ran ${plural(checks.length, 'recorded check')} again on ${plural(scenario.fixtures.length, 'visible fixture')}, with the same results.`
      : 'The run ended before any check.';
  return conclude('checks', problems, success);
}

/** Each fresh input that failed an attempt must fail it again, and not the code before the fault. */
async function replayDifferences(
  verifier: Verifier,
  { checks, sources, reason }: HealReceipt,
): Promise<Finding[]> {
  const problems: string[] = [];
  if (reason === 'incomplete' && !checks.at(-1)?.difference)
    problems.push('The reason is incomplete, but the last check records no difference.');
  const differing = checks.filter(({ difference }) => difference);
  for (const check of differing) {
    const cases = [{ ...caseOf(check.difference as Failure), steps: Math.max(0, ...(check.steps ?? [])) }];
    if ((await verifier.check(check.source, cases)).failed.length === 0)
      problems.push(`${nameOf(check)} records a difference that its source no longer shows.`);
    else if ((await verifier.check(sources.built ?? '', cases)).failed.length > 0)
      problems.push(`${nameOf(check)} records an answer that the code before the fault does not give.`);
  }
  if (differing.length + problems.length === 0) return [];
  const success = `Ran ${plural(differing.length, 'recorded input')} again. The repair differs from the code before the fault as recorded.`;
  return conclude('witness', problems, success);
}

/** A function that keeps state may answer otherwise when called alone, so a difference disproves nothing. */
async function replayWitness(
  verifier: Verifier,
  { overfit, checks, sources }: HealReceipt,
): Promise<Finding[]> {
  if (!overfit?.witness) return [];
  const { phase, witness } = overfit;
  const judged = checks.findLast((check) =>
    phase === 'build' ? check.phase === 'build' : check.phase === 'heal',
  );
  const claims: [string | null | undefined, Outcome | null][] = [
    [judged?.source, witness.actual],
    [sources.faulted, witness.faulted],
    [phase === 'accept' ? sources.built : null, witness.correct],
  ];
  for (const [source, outcome] of claims) {
    if (!source || !outcome) continue;
    if (
      canonicalJson((await verifier.call(source, witness.args, witness)).outcome) === canonicalJson(outcome)
    )
      continue;
    const message = 'Called alone, the witness gives another result than the one recorded.';
    return [{ subject: 'witness', status: 'unconfirmed', message }];
  }
  return conclude('witness', [], "The receipt's sources do on the witness what it records.");
}

async function replayHidden(
  verifier: Verifier,
  { checks }: HealReceipt,
  hidden: Fixture[],
  reference: string | undefined,
): Promise<Finding[]> {
  const ran = checks.filter((check) => check.hidden);
  if (ran.length === 0) return conclude('hidden', [], 'The run never reached its hidden fixtures.');
  let cases: Case[] = hidden;
  const raiseBudget = (steps: number[]): void => {
    cases = cases.map((each, at) => ({ ...each, steps: Math.max(each.steps ?? 0, steps[at] ?? 0) }));
  };
  if (reference !== undefined) raiseBudget((await verifier.measure(reference, hidden)).steps);

  const problems: string[] = [];
  for (const check of ran) {
    const { failed } = await rerun(verifier, check, cases);
    const recorded = check.hidden?.failed ?? 0;
    if (failed.length !== recorded)
      problems.push(
        `${nameOf(check)} records ${plural(recorded, 'hidden failure')}, and now has ${failed.length}.`,
      );
    if (check.ok && check.phase === 'build') raiseBudget((await verifier.check(check.source, cases)).steps);
  }
  const success = `Ran ${plural(ran.length, 'recorded check')} again on ${plural(hidden.length, 'hidden fixture')}, with the same results.`;
  return conclude('hidden', problems, success);
}
