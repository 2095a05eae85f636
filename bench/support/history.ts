import { DAY_MS } from '#core/days.ts';
import { historySql, openDatabase } from '../../tests/support/history.ts';
import type { Bench } from './bench.ts';
import { heal } from './runs.ts';

export const HISTORY_DAYS = 28;

/** The id of the made-up run with this number, counting from 1. */
export const historyId = (number: number): string => number.toString(16).padStart(32, '0');

/**
 * A folder with a stopped server's data: one real run, and `size` made-up runs over the last four weeks.
 * Each has a copy of the real receipt, and of its text in the search index.
 */
export async function historyFolder(bench: Bench, size: number): Promise<string> {
  const server = await bench.ownServer();
  const { id } = await heal(server, { scenario: 'wordcount', seed: 1 });
  await server.stop();
  const db = openDatabase(server.cwd);
  const span = HISTORY_DAYS * DAY_MS;
  db.exec(`PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
    INSERT INTO run_search (run_search, rank) VALUES ('secure-delete', 0);
    ${historySql(1, size)};
    UPDATE runs SET created_at = ${Date.now() - span} + (seq - 1) * ${Math.floor(span / size)} WHERE id != '${id}';
    INSERT INTO run_documents (run_id, name, part, json) SELECT runs.id, name, part, json FROM runs, run_documents
      WHERE run_id = '${id}' AND name = 'receipt' AND runs.id != '${id}';
    CREATE TEMP TABLE texts AS SELECT rowid AS seq, facets, words, (SELECT body FROM run_search WHERE rowid = 1) FROM run_search;
    DELETE FROM run_search;
    INSERT INTO run_search (run_search) VALUES ('rebuild');
    INSERT INTO run_search (rowid, facets, words, body) SELECT * FROM texts;
    INSERT INTO run_search (run_search, rank) VALUES ('secure-delete', 1);
    COMMIT`);
  db.close();
  return server.cwd;
}
