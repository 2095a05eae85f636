import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '#core/errors.ts';
import { writePrivateJson } from './folder.ts';
import { ROOT } from '../paths.ts';

const FOLDER = join(ROOT, 'drizzle');

/** Says what wrote the state, so that newer data is refused before workerd opens it. */
interface Format {
  migrations: string[];
  /** False while `migrations` are still being applied. */
  applied: boolean;
}

const knownMigrations = (): string[] =>
  readdirSync(FOLDER)
    .filter((name) => name.endsWith('.sql'))
    .sort();

/** The migrations that the state is known to have. Refuses state that a newer Molt has written. */
export function appliedMigrations(statePath: string): string[] {
  const file = join(statePath, 'format.json');
  if (!existsSync(file)) return [];
  const { migrations, applied } = JSON.parse(readFileSync(file, 'utf8')) as Format;
  const known = knownMigrations();
  if (migrations.some((name) => !known.includes(name))) {
    throw new Refusal('A newer Molt wrote this data. Upgrade Molt, or choose another folder with --data.');
  }
  return applied ? migrations : [];
}

/** Applies each migration in drizzle/ that the database lacks, as one batch, so wholly or not at all. */
export async function migrate(statePath: string, open: () => Promise<D1Database>): Promise<void> {
  const migrations = knownMigrations();
  if (appliedMigrations(statePath).length === migrations.length) return;
  const mark = (applied: boolean): Format =>
    writePrivateJson(join(statePath, 'format.json'), { migrations, applied });

  mark(false);
  const db = await open();
  const [, listed] = await db.batch<{ name: string }>([
    db.prepare('CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)'),
    db.prepare('SELECT name FROM migrations'),
  ]);
  for (const name of migrations) {
    if (listed?.results.some((row) => row.name === name)) continue;
    await db.batch([
      // Local D1 takes a whole file as one statement, and each `prepare` is a round trip to workerd.
      db.prepare(readFileSync(join(FOLDER, name), 'utf8').trim()),
      db.prepare('INSERT INTO migrations VALUES (?)').bind(name),
    ]);
  }
  mark(true);
}
