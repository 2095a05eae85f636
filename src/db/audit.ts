import { desc, lt } from 'drizzle-orm';
import * as z from 'zod';
import { epochMsSchema } from '#core/api/fields.ts';
import type { Database } from './client.ts';
import { auditLog } from './schema/admin.ts';

const entrySchema = z.object({
  seq: z.int(),
  at: epochMsSchema,
  actorId: z.string().nullable(),
  actor: z.string(),
  request: z.string(),
  detail: z.string().nullable(),
});
export const auditPageSchema = z.object({ entries: z.array(entrySchema), next: z.int().nullable() });

export async function appendAudit(
  db: Database,
  entry: Omit<z.infer<typeof entrySchema>, 'seq' | 'at'>,
): Promise<void> {
  await db.insert(auditLog).values({ ...entry, at: Date.now() });
}

/** Newest first. `next` is the cursor of the page after. */
export async function listAudit(
  db: Database,
  cursor?: number,
  size = 50,
): Promise<z.infer<typeof auditPageSchema>> {
  const rows = await db
    .select()
    .from(auditLog)
    .where(cursor ? lt(auditLog.seq, cursor) : undefined)
    .orderBy(desc(auditLog.seq))
    .limit(size + 1);
  const entries = rows.slice(0, size);
  return { entries, next: rows.length > size ? (entries.at(-1)?.seq ?? null) : null };
}
