import { readdirSync, readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';

test('a stored scenario belongs to the author of its first version, and not to a later namesake', () => {
  const db = new DatabaseSync(':memory:');
  const migrations = readdirSync('drizzle').filter((name) => name.endsWith('.sql'));
  const apply = (names: string[]) =>
    names.forEach((name) => db.exec(readFileSync(`drizzle/${name}`, 'utf8')));
  apply(migrations.slice(0, 4));
  db.exec(`
    insert into users (id, name, role, created_at) values ('early', 'one', 'member', 1), ('late', 'two', 'member', 9);
    insert into scenarios values ('a', 2, 's', 'p', 1, 0, 10), ('b', 1, 's', 'p', 1, 0, 5);
    insert into scenario_versions values ('a', 1, 'd', 'one', 5), ('a', 2, 'd', 'two', 10), ('b', 1, 'd', 'two', 5);`);
  apply(migrations.slice(4));
  expect(db.prepare('select owner_id from scenarios order by name').all().map(Object.values)).toEqual([
    ['early'],
    [null],
  ]);
});
