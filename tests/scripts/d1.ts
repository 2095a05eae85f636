import { hash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { listen } from '../support/listen.ts';

/** Stands in for D1's two HTTP endpoints, over a local database. */
export async function startD1(open: () => Promise<D1Database>) {
  const files = new Map<string, string>();
  /** The files that were applied, and the bookmarks of imports that have yet to be seen complete. */
  const imported: string[] = [];
  const running = new Set<string>();
  const storage = await listen(async (request, response) => {
    const sql = await text(request);
    files.set(request.url!.slice(1), sql);
    response.writeHead(200, { etag: `"${hash('md5', sql)}"` }).end();
  });

  /** The real endpoint is reported to split at the semicolons inside a trigger too. */
  async function query({ sql }: { sql: string }) {
    const db = await open();
    const statements = sql.split(';').filter((statement) => statement.trim());
    return db.batch(statements.map((statement) => db.prepare(statement)));
  }

  async function ingest(filename: string, etag: string) {
    const sql = files.get(filename);
    if (!sql || hash('md5', sql) !== etag)
      return { success: false, error: 'The file does not match its etag.' };
    const db = await open();
    try {
      await db.batch([db.prepare(sql)]);
    } catch (error) {
      return { success: true, status: 'error', errors: [String(error)] };
    }
    // An import may end within its first request, or need polling.
    if (imported.push(sql) % 2 === 0) return { success: true, status: 'complete', at_bookmark: etag };
    running.add(etag);
    return { success: true, status: 'active', at_bookmark: etag };
  }

  async function importStep({ action, etag, filename, current_bookmark }: Record<string, string>) {
    if (action === 'ingest') return ingest(filename!, etag!);
    if (action === 'init')
      return files.has(`${etag}.sql`)
        ? ingest(`${etag}.sql`, etag!)
        : { success: true, filename: `${etag}.sql`, upload_url: `${storage.url}/${etag}.sql` };
    return running.delete(current_bookmark!)
      ? { success: true, status: 'complete' }
      : { success: false, error: 'Not currently importing anything.' };
  }

  return { query, importStep, imported, close: storage.close };
}
