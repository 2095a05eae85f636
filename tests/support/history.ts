import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { d1File } from '#local/data/databases.ts';

/** SQL that adds made-up ended heal runs `from` to `to`. Each column is an expression in the run's number, `n`. */
function runsSql(from: number, to: number, own: Record<string, string>) {
  const columns = {
    id: "printf('%032x', n)",
    kind: "'heal'",
    status: "'ended'",
    agent: "'pi'",
    contender: `'pi, ' || ${own.model}`,
    ...own,
  };
  return `
    WITH RECURSIVE numbers(n) AS (SELECT ${from} UNION ALL SELECT n + 1 FROM numbers WHERE n < ${to})
    INSERT INTO runs (${Object.keys(columns).join(', ')}) SELECT ${Object.values(columns).join(', ')} FROM numbers`;
}

/**
 * For lists: a run every five minutes from 2026 on, of 50 scenarios and three models, in suites of 200.
 * A third fail, one in seven is shared, and only the first says "needle".
 */
export const historySql = (from: number, to: number) =>
  runsSql(from, to, {
    title: "'task-' || (n % 50)",
    model: "'made-up/m' || (n / 7 % 3)",
    suite_id: "'suite' || (n / 200)",
    shared: 'n % 7 = 0',
    created_at: `${Date.UTC(2026)} + n * 300000`,
    verdict: "iif(n % 3, 'HEALED', 'FAILED')",
    reason: "iif(n % 3, NULL, iif(n % 2, 'gave_up', 'overfit'))",
    message:
      "iif(n = 1, 'needle', iif(n % 3, 'The repair passes all fixtures.', 'After 3 attempts: f(' || n || ') returned nothing.'))",
    fault: "iif(n % 5, 'boundary', 'logic')",
    ms: '1000',
  });

/** The SQLite file behind the D1 database of a server that has stopped. */
export function openDatabase(cwd: string) {
  return new DatabaseSync(d1File(join(cwd, '.molt', 'state'))!);
}

/** For the dashboard of a server that has stopped: runs of the last `days`. Of each ten, six are HEALED, three FAILED and one ERROR. */
export function addHistory(cwd: string, count: number, days: number) {
  const db = openDatabase(cwd);
  db.exec(
    runsSql(0, count - 1, {
      title: "'task-' || (n % 163)",
      model: "'openai-compatible/model-' || (n % 3)",
      created_at: `${Date.now()} - cast(${days - 1} * 86400000 * pow(1 - 1.0 * n / ${count}, 1.5) as integer)`,
      verdict: "iif(n % 10 < 6, 'HEALED', iif(n % 10 < 9, 'FAILED', 'ERROR'))",
      reason:
        "iif(n % 10 < 6, NULL, iif(n % 10 < 8, 'attempts_exhausted', iif(n % 10 < 9, 'overfit', 'model_unavailable')))",
      fault: "iif(n % 7 < 3, 'off-by-one', 'operator')",
      ms: 'iif(n % 10 < 9, 1000 + 1000 * (n % 10), 900000)',
    }),
  );
  db.close();
}
