import type { Report } from '#core/value/outcome.ts';
import type { Case, Measured, Verifier } from './verifier.ts';

/** The cases backwards and then forwards, which code that answers by counting its calls cannot pass. */
export async function checkBothWays(
  verifier: Verifier,
  source: string,
  cases: Case[],
): Promise<Report & Pick<Measured, 'steps'>> {
  const order = [...[...cases.keys()].reverse(), ...cases.keys()];
  const report = await verifier.check(source, [...cases.toReversed(), ...cases]);
  const original = (index: number): number => order[index] as number;
  return {
    total: cases.length,
    failed: [...new Set(report.failed.map(original))],
    failures: report.failures.map((failure) => ({ ...failure, index: original(failure.index) })),
    // The first pass also pays for whatever the code keeps between calls.
    steps: report.steps.slice(0, cases.length).reverse(),
  };
}
