import type { Report } from '#core/outcome.ts';
import { Halt } from '#core/verdict.ts';
import type { Referee } from './referee.ts';
import type { Case } from './verifier.ts';

/**
 * The last word on a repair that has passed every fixture once. They run again, backwards and
 * then forwards, which a tool that answers by counting its calls cannot pass.
 */
export async function accept(referee: Referee, source: string): Promise<void> {
  const { visible, hidden } = referee.cases;
  const bothWays = async (cases: Case[]): Promise<Report> => {
    const order = [...[...cases.keys()].reverse(), ...cases.keys()];
    const report = await referee.verifier.check(source, [...cases.toReversed(), ...cases]);
    const original = (index: number): number => order[index] as number;
    return {
      total: cases.length,
      failed: [...new Set(report.failed.map(original))],
      failures: report.failures.map((failure) => ({ ...failure, index: original(failure.index) })),
    };
  };
  const [shown, secret] = await Promise.all([bothWays(visible), hidden.length > 0 ? bothWays(hidden) : null]);
  if (!referee.record(source, 'accept', null, shown, secret).ok) {
    throw new Halt('overfit', 'The repair passes the fixtures only in their given order.');
  }
}
