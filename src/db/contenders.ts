import { eq } from 'drizzle-orm';
import type { Contender } from '#core/agent/contender.ts';
import type { ContenderChoice, NamedContender } from '#core/api/contenders.ts';
import { Refusal } from '#core/errors.ts';
import type { Database } from './client.ts';
import { savedContenders } from './schema/admin.ts';

const noSuchContender = (name: string, status: number): Refusal =>
  new Refusal(`No contender is saved as "${name}". Admins save them under Admin, Contenders.`, status);

export async function listContenders(db: Database): Promise<NamedContender[]> {
  const rows = await db.select().from(savedContenders).orderBy(savedContenders.name);
  return rows.map(({ name, contender }) => ({ name, ...contender }));
}

export async function saveContender(db: Database, name: string, contender: Contender): Promise<void> {
  await db
    .insert(savedContenders)
    .values({ name, contender })
    .onConflictDoUpdate({ target: savedContenders.name, set: { contender } });
}

export async function deleteContender(db: Database, name: string): Promise<void> {
  const deleted = await db.delete(savedContenders).where(eq(savedContenders.name, name)).returning();
  if (deleted.length === 0) throw noSuchContender(name, 404);
}

/** The contender that a request means. A saved one is labelled with its name, unless it is given a label. */
export async function chosenContender(
  db: Database,
  { saved, ...fields }: ContenderChoice,
): Promise<Contender> {
  if (saved === undefined) return fields;
  const [changed] = Object.entries(fields).find(([field, value]) => field !== 'label' && value) ?? [];
  if (changed) throw new Refusal(`The saved contender "${saved}" is used as it is. Leave out ${changed}.`);
  const row = await db.select().from(savedContenders).where(eq(savedContenders.name, saved)).get();
  if (!row) throw noSuchContender(saved, 400);
  return { ...row.contender, label: fields.label ?? row.contender.label ?? saved };
}
