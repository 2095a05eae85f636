import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '#core/errors.ts';
import { ROOT } from './paths.ts';

/** Applies each migration in drizzle/ that the database lacks, as one batch, so wholly or not at all. */
export async function migrate(db: D1Database): Promise<void> {
  const folder = join(ROOT, 'drizzle');
  const known = readdirSync(folder)
    .filter((name) => name.endsWith('.sql'))
    .sort();
  const [, listed] = await db.batch<{ name: string }>([
    db.prepare('CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)'),
    db.prepare('SELECT name FROM migrations'),
  ]);
  const applied = listed?.results.map(({ name }) => name) ?? [];
  if (applied.some((name) => !known.includes(name))) {
    throw new Refusal(
      'A newer Molt wrote this data folder. Upgrade Molt, or choose another folder with --data.',
    );
  }
  for (const name of known.filter((file) => !applied.includes(file))) {
    const statements = readFileSync(join(folder, name), 'utf8').split('--> statement-breakpoint');
    await db.batch([
      ...statements.map((sql) => db.prepare(sql)),
      db.prepare('INSERT INTO migrations VALUES (?)').bind(name),
    ]);
  }
}
