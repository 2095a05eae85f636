import { desc, lt } from 'drizzle-orm';
import type { Database } from './client.ts';
import { auditLog } from './schema/admin.ts';

export type AuditEntry = typeof auditLog.$inferSelect;

export async function appendAudit(db: Database, entry: Omit<AuditEntry, 'seq' | 'at'>): Promise<void> {
  await db.insert(auditLog).values({ ...entry, at: Date.now() });
}

/** Newest first. `next` is the cursor of the page after. */
export async function listAudit(
  db: Database,
  cursor?: number,
  size = 50,
): Promise<{ entries: AuditEntry[]; next: number | null }> {
  const rows = await db
    .select()
    .from(auditLog)
    .where(cursor ? lt(auditLog.seq, cursor) : undefined)
    .orderBy(desc(auditLog.seq))
    .limit(size + 1);
  const entries = rows.slice(0, size);
  return { entries, next: rows.length > size ? (entries.at(-1)?.seq ?? null) : null };
}
