import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/**
 * SQL that adds made-up ended runs `from` to `to`, one every five minutes from 2026 on: 50 scenarios,
 * three models, suites of 200. A third fail, one in seven is shared, and only the first says "needle".
 */
export const historySql = (from: number, to: number) => `
  WITH RECURSIVE numbers(n) AS (SELECT ${from} UNION ALL SELECT n + 1 FROM numbers WHERE n < ${to})
  INSERT INTO runs (id, kind, title, status, agent, model, suite_id, shared, created_at, verdict, reason, message, fault, ms)
  SELECT printf('%032x', n), 'heal', 'task-' || (n % 50), 'ended', 'pi', 'made-up/m' || (n / 7 % 3), 'suite' || (n / 200),
    n % 7 = 0, ${Date.UTC(2026)} + n * 300000, iif(n % 3, 'HEALED', 'FAILED'), iif(n % 3, NULL, iif(n % 2, 'gave_up', 'overfit')),
    iif(n = 1, 'needle', iif(n % 3, 'The repair passes all fixtures.', 'After 3 attempts: f(' || n || ') returned nothing.')),
    iif(n % 5, 'boundary', 'logic'), 1000
  FROM numbers`;

/** The SQLite file behind the D1 database of a server that has stopped. */
export function openDatabase(cwd: string) {
  const folder = join(cwd, '.molt');
  const file = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find((path) =>
    /D1DatabaseObject.[0-9a-f]{64}\.sqlite$/.test(path),
  );
  return new DatabaseSync(join(folder, file!));
}
