import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { beforeAll, expect, test } from 'vitest';
import { contenderName, defaultLabel } from '#core/agent/agent.ts';
import { ROOT } from '#local/paths.ts';

const RELEASED = 4;
const MIGRATIONS = globSync(join(ROOT, 'drizzle/*.sql'))
  .sort()
  .map((file) => readFileSync(file, 'utf8'));
const MODEL = 'anthropic/made-up';

const db = new DatabaseSync(':memory:');
const column = (query: string) =>
  db
    .prepare(query)
    .all()
    .flatMap((row) => Object.values(row));
const found = (words: string) =>
  column(
    `SELECT id FROM run_search JOIN runs ON seq = run_search.rowid WHERE run_search MATCH '${words}' ORDER BY seq`,
  );

function addRun(
  id: string,
  { agent = 'pi', model = MODEL as string | null, owner = 'ann', editFormat = 'anchors', parts = 1 },
) {
  db.prepare('INSERT INTO search_bodies VALUES (?, ?)').run(id, 'indexed before');
  db.prepare(
    "INSERT INTO runs (id, kind, title, status, agent, model, owner_id, created_at, verdict, ms) VALUES (?, 'heal', 'double', 'ended', ?, ?, ?, 0, 'HEALED', 5)",
  ).run(id, agent, model, owner);
  const failure = {
    args: [id.length],
    expected: { expect: 'wanted' },
    actual: { status: 'returned', value: 'wrong' },
  };
  const json = JSON.stringify({
    ...{ scenario: { export: 'double' }, seed: 1, editFormat, conversation: 'kept' },
    ...{ checks: [{ visible: { failures: [failure] } }], overfit: null },
  });
  (parts === 1 ? [json] : [json.slice(0, -10), json.slice(-10)]).forEach((text, part) =>
    db.prepare("INSERT INTO run_documents VALUES (?, 'receipt', ?, ?)").run(id, part, text),
  );
}

beforeAll(() => {
  db.exec(MIGRATIONS.slice(0, RELEASED).join('\n'));
  db.exec(`
    INSERT INTO users (id, name, role, created_at) VALUES ('ann', 'Ann', 'admin', 0);
    INSERT INTO audit_log (at, actor_id, actor, request) VALUES (0, 'ann', 'Owner', ''), (0, 'bo', 'B', ''), (0, 'bo', 'Bo', '');
    INSERT INTO scenarios VALUES ('shown', 3, '', '', 1, 0, 0);
    INSERT INTO preferences VALUES ('demo', '{"enabled":true,"scenario":"shown"}');`);
  addRun('a', {});
  addRun('bb', { owner: 'bo', editFormat: 'replace', parts: 2 });
  addRun('ccc', { owner: 'demo', agent: 'baseline', model: null, editFormat: 'replace' });
  addRun('dddd', { agent: 'auggie', model: null });
  db.exec(MIGRATIONS.slice(RELEASED).join('\n'));
});

test("the release's runs get the contender that a new run would, in their rows and in the totals", () => {
  const pi = { name: 'pi', model: MODEL, label: defaultLabel('pi', MODEL) } as const;
  const names = [
    contenderName(pi),
    contenderName({ ...pi, editFormat: 'replace' }),
    defaultLabel('baseline', null),
    defaultLabel('auggie', null),
  ];
  expect(column('SELECT contender FROM runs ORDER BY seq')).toEqual(names);
  expect(
    column("SELECT value FROM run_totals WHERE facet = 'contender' AND runs = 1 ORDER BY value"),
  ).toEqual(names.toSorted());
  expect(found(`0contender${Buffer.from(names[1]!).toString('hex')}`)).toEqual(['bb']);
});

test('they are still found by their text, and now by their failing cases', () => {
  expect(found('"indexed before"')).toEqual(['a', 'bb', 'ccc', 'dddd']);
  expect(found('"double 3 returned wrong expected wanted"')).toEqual(['ccc']);
});

test('they name who started them, even a member who had been removed', () =>
  expect(column('SELECT owner_name FROM runs ORDER BY seq')).toEqual(['Ann', 'Bo', null, 'Ann']));

test('an open demo keeps its version, and its runs so far are private', () => {
  expect(column("SELECT value ->> 'version' FROM preferences WHERE name = 'demo'")).toEqual([3]);
  expect(column('SELECT id FROM runs WHERE in_demo')).toEqual([]);
});
