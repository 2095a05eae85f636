import { readdirSync, readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';

test('stored holds are kept apart from spending, and tokens that had no price stay so', () => {
  const db = new DatabaseSync(':memory:');
  const migrations = readdirSync('drizzle').filter((name) => name.endsWith('.sql'));
  const apply = (names: string[]) =>
    names.forEach((name) => db.exec(readFileSync(`drizzle/${name}`, 'utf8')));
  apply(migrations.slice(0, 4));
  db.exec(`
    insert into prices values ('a/free', '{"input":0,"output":0}'), ('a/since', '{"input":1,"output":2}');
    insert into spending values
      ('2027-01-01', 'a/crashed', 2, 100, 0.5, 30), ('2027-01-01', 'a/free', 0, 100, 0, 0),
      ('2027-01-01', 'a/since', 0, 100, 0, 0), ('2027-01-02', 'a/since', 1, 100, 0, 0);
    insert into runs (id, kind, title, status, agent, model, created_at, input_tokens, output_tokens)
      values ('r', 'heal', 't', 'ended', 'pi', 'a/since', ${Date.parse('2027-01-02T09:00Z')}, 30, 10);`);
  apply(migrations.slice(4));

  const rows = (query: string) => db.prepare(query).all().map(Object.values);
  expect(rows('select model, usd, tokens, unpriced_tokens from spending order by day, model')).toEqual([
    ['a/crashed', 2, 100, 0],
    ['a/free', 0, 100, 0],
    ['a/since', 0, 100, 100],
    ['a/since', 1, 100, 40],
  ]);
  expect(rows('select day, model, usd, tokens, open_until from holds')).toEqual([
    ['2027-01-01', 'a/crashed', 0.5, 30, 0],
  ]);
});
