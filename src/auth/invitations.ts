import { and, eq, gt, lte, sql, type SQL } from 'drizzle-orm';
import * as z from 'zod';
import { loginOf, roleSchema } from '#core/api/accounts.ts';
import { epochMsSchema } from '#core/api/fields.ts';
import { DAY_MS } from '#core/days.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/receipt/signing.ts';
import type { Database } from '#db/client.ts';
import { invitations, users } from '#db/schema/auth.ts';
import { nameTaken } from './members.ts';
import { hashPassword } from './passwords.ts';
import type { User } from './sessions.ts';

const LIFE_MS = 7 * DAY_MS;

type Row = typeof invitations.$inferSelect;

export const invitationSchema = z.object({
  id: z.string(),
  role: roleSchema,
  note: z.string(),
  expiresAt: epochMsSchema,
});
export type Invitation = z.infer<typeof invitationSchema>;

function pending(token: string): SQL | undefined {
  return and(eq(invitations.tokenHash, sha256(token)), gt(invitations.expiresAt, Date.now()));
}

export async function invite(
  db: Database,
  terms: Pick<Row, 'role' | 'note' | 'createdBy'>,
): Promise<{ id: string; token: string }> {
  const [id, token] = [randomId(), randomId()];
  await db.batch([
    db.delete(invitations).where(lte(invitations.expiresAt, Date.now())),
    db
      .insert(invitations)
      .values({ ...terms, id, tokenHash: sha256(token), expiresAt: Date.now() + LIFE_MS }),
  ]);
  return { id, token };
}

export function listInvitations(db: Database): Promise<Invitation[]> {
  const { id, role, note, expiresAt } = invitations;
  return db
    .select({ id, role, note, expiresAt })
    .from(invitations)
    .where(gt(expiresAt, Date.now()))
    .orderBy(expiresAt);
}

export async function withdrawInvitation(db: Database, id: string): Promise<void> {
  const withdrawn = await db.delete(invitations).where(eq(invitations.id, id)).returning();
  if (withdrawn.length === 0) throw new Refusal('There is no such invitation.', 404);
}

export async function findInvitation(db: Database, token: string): Promise<Row> {
  const invitation = await db.select().from(invitations).where(pending(token)).get();
  if (invitation) return invitation;
  throw new Refusal('This invitation has been used or withdrawn, or has expired. Ask for a new one.', 404);
}

/** Makes the account and spends the invitation together, so a name that is taken wastes nothing. */
export async function acceptInvitation(
  db: Database,
  token: string,
  name: string,
  password: string,
): Promise<User> {
  await findInvitation(db, token);
  const id = randomId();
  const passwordHash = await hashPassword(password);
  const [[user]] = await db.batch([
    db
      .insert(users)
      .select(
        sql`select ${id}, ${name}, role, ${Date.now()}, ${loginOf(name)}, ${passwordHash} from ${invitations} where ${pending(token)}`,
      )
      .onConflictDoNothing()
      .returning({ id: users.id, name: users.name, role: users.role }),
    db.delete(invitations).where(and(pending(token), sql`exists (select 1 from ${users} where id = ${id})`)),
  ]);
  if (user) return user;
  await findInvitation(db, token);
  throw nameTaken(name);
}
