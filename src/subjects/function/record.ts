import { RULES, type HealDetails } from '#core/receipt/receipt.ts';
import { casesOf, hiddenByDefault } from './fixtures.ts';
import { bare, hiddenDigest } from './proof/hidden.ts';
import type { FunctionSpec, FunctionState } from './state.ts';

type FunctionDetails = Omit<
  HealDetails,
  'kind' | 'agent' | 'editFormat' | 'conversation' | 'attempts' | 'transcript'
>;

/** A function scenario's part of the receipt, and the private `input` from which its run can be repeated. */
export function functionRecord(
  { scenario, version, seed }: FunctionSpec,
  { fixtures, sources, fault, checks, overfit }: FunctionState,
): { details: FunctionDetails; input: object } {
  const { name, prompt, file, start, attempts, tolerance, valid, salt } = scenario;
  const { all, visible, hidden } = casesOf(scenario, fixtures ?? hiddenByDefault(scenario));
  return {
    details: {
      subject: 'function',
      rules: RULES,
      scenario: {
        ...{ name, prompt, export: scenario.export, file, start, attempts, tolerance, valid, version },
        fixtures: visible.map((fixture) => ({ name: fixture.name, ...bare(fixture) })),
        hidden: { count: hidden.length, digest: hiddenDigest(hidden, salt) },
      },
      seed,
      sources,
      fault,
      checks,
      overfit,
    },
    input: { ...scenario, fixtures: all.map(({ steps, ...fixture }) => fixture) },
  };
}
