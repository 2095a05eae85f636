import { desc, getTableColumns, sql, type SQL } from 'drizzle-orm';
import type { TriageGroup } from '#core/api/runs.ts';
import type { Reason } from '#core/receipt/verdict.ts';
import type { Database } from './client.ts';
import { matching, type RunQuery } from './run-search.ts';
import { summaryOf, type RunRow } from './runs.ts';
import { runs } from './schema/runs.ts';

const MOST_FAILURES = 500;
const STATES: TriageGroup['state'][] = ['new', 'never_passed', 'no_verdict', 'recovered'];

type FailedRow = RunRow & { passSeq: number | null; passId: string | null };

/** A column of the newest run that passed the same scenario with the same contender. */
const ofLastPass = <Column>(column: 'seq' | 'id'): SQL<Column | null> => sql`(
  select ${sql.identifier(column)} from runs as pass indexed by passed_runs
  where pass.title = runs.title and pass.kind = runs.kind and pass.model is runs.model
    and pass.contender is runs.contender and pass.verdict is not null and pass.reason is null
  order by pass.seq desc limit 1)`;

function stateOf({ seq, passSeq, verdict }: FailedRow): TriageGroup['state'] {
  if (passSeq !== null && passSeq > seq) return 'recovered';
  if (verdict === 'ERROR') return 'no_verdict';
  return passSeq === null ? 'never_passed' : 'new';
}

const urgency = (row: FailedRow): number => STATES.indexOf(stateOf(row));

/** The newest failures by scenario, contender and reason, newly failing first. `more` says that older ones are left out. */
export async function triage(
  db: Database,
  filter: RunQuery,
): Promise<{ groups: TriageGroup[]; more: boolean }> {
  const rows = await db
    .select({
      ...getTableColumns(runs),
      passSeq: ofLastPass<number>('seq').as('pass_seq'),
      passId: ofLastPass<string>('id').as('pass_id'),
    })
    .from(runs)
    .where(matching({ ...filter, failuresOnly: true }, { limit: MOST_FAILURES + 1 }))
    .orderBy(desc(runs.seq));
  const grouped = Map.groupBy(rows.slice(0, MOST_FAILURES), ({ kind, reason, title, contender }) =>
    JSON.stringify([kind, reason, title, contender]),
  );
  const groups = [...grouped.values()]
    .map((failures) => ({ failures, worst: failures.reduce((a, b) => (urgency(b) < urgency(a) ? b : a)) }))
    // Of two that are newly failing, the one that passed more recently is the newer.
    .sort(
      ({ worst: a }, { worst: b }) =>
        urgency(a) - urgency(b) ||
        (stateOf(a) === 'new' ? (b.passSeq ?? 0) - (a.passSeq ?? 0) : b.seq - a.seq),
    )
    .map(({ failures, worst }) => ({
      kind: worst.kind,
      title: worst.title,
      contender: worst.contender,
      reason: worst.reason as Reason,
      state: stateOf(worst),
      regression: stateOf(worst) === 'new' ? { passed: worst.passId as string, failed: worst.id } : null,
      runs: failures.map((row) => summaryOf(row, { member: true })),
    }));
  return { groups, more: rows.length > MOST_FAILURES };
}
