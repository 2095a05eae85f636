import type { CloudflareApi } from 'alchemy/cloudflare';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// D1's query endpoint splits SQL at semicolons, which cuts a trigger in two. Its import endpoint takes a file
// whole, and applies all of it or none.

const POLL_MS = 250;
/** The table that Alchemy's own migrations keep, which a deployed database may have. */
const RECORD = `CREATE TABLE IF NOT EXISTS d1_migrations (id TEXT PRIMARY KEY, name TEXT NOT NULL, applied_at TEXT NOT NULL)`;

type Post = <Result>(endpoint: 'query' | 'import', body: object) => Promise<Result>;

interface ImportState {
  success: boolean;
  status?: string;
  error?: string;
  errors?: string[];
  upload_url?: string;
  filename?: string;
  at_bookmark?: string;
}

/** Alchemy's own import polls once more after D1 has said that it is complete. This follows Wrangler's steps. */
async function importFile(post: Post, name: string, sql: string): Promise<void> {
  const etag = hash('md5', sql);
  let state = await post<ImportState>('import', { action: 'init', etag });
  if (state.upload_url) {
    const { status } = await fetch(state.upload_url, { method: 'PUT', body: sql });
    if (status !== 200) throw new Error(`The migration ${name} could not be uploaded (${status}).`);
    state = await post<ImportState>('import', { action: 'ingest', etag, filename: state.filename });
  }
  while (state.success && state.status !== 'error') {
    if (state.status === 'complete') return;
    await sleep(POLL_MS);
    state = await post<ImportState>('import', { action: 'poll', current_bookmark: state.at_bookmark });
  }
  throw new Error(`The migration ${name} was not applied: ${state.error ?? state.errors?.join(' ')}`);
}

/** Applies each migration in `folder` that the database lacks, together with the record of it. */
export async function migrateD1(api: CloudflareApi, databaseId: string, folder: string): Promise<void> {
  const post: Post = async <Result>(endpoint: string, body: object) => {
    const response = await api.post(`/accounts/${api.accountId}/d1/database/${databaseId}/${endpoint}`, body);
    const { result, errors } = (await response.json()) as { result: Result; errors: { message: string }[] };
    if (response.ok) return result;
    throw new Error(`The database could not be migrated: ${errors.map(({ message }) => message).join(' ')}`);
  };
  await post('query', { sql: RECORD });
  const [listed] = await post<[{ results: { name: string }[] }]>('query', {
    sql: 'SELECT name FROM d1_migrations',
  });

  const names = readdirSync(folder).filter((name) => name.endsWith('.sql'));
  for (const [index, name] of names.sort().entries()) {
    if (listed.results.some((row) => row.name === name)) continue;
    const sql = readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n');
    const id = String(index + 1).padStart(5, '0');
    await importFile(
      post,
      name,
      `${sql}\nINSERT INTO d1_migrations VALUES ('${id}', '${name}', datetime('now'));`,
    );
  }
}
