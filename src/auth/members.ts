import { and, eq, ne, notExists, sql, type SQL } from 'drizzle-orm';
import { alias } from 'drizzle-orm/sqlite-core';
import * as z from 'zod';
import { loginOf, roleSchema, type Role } from '#core/api/accounts.ts';
import { epochMsSchema } from '#core/api/fields.ts';
import { Refusal } from '#core/errors.ts';
import type { Database } from '#db/client.ts';
import { invitations, signInLinks, users } from '#db/schema/auth.ts';
import { runs } from '#db/schema/runs.ts';

export const memberSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: roleSchema,
  createdAt: epochMsSchema,
  hasPassword: z.boolean(),
});
export type Member = z.infer<typeof memberSchema>;

const MEMBER = {
  id: users.id,
  name: users.name,
  role: users.role,
  createdAt: users.createdAt,
  hasPassword: sql`${users.passwordHash} is not null`.mapWith(Boolean),
};

/** Part of the statement that it guards, so two admins cannot remove each other at the same moment. */
function notLastAdmin(id: string): SQL {
  return sql`(${users.role} != 'admin' or exists (select 1 from ${users} as others where others.role = 'admin' and others.id != ${id}))`;
}

function lastAdmin(name: string): Refusal {
  return new Refusal(`${name} is the last admin. Make someone else an admin first.`, 409);
}

export function nameTaken(name: string): Refusal {
  return new Refusal(`Someone already has the name ${name}. Choose another.`, 409);
}

export function listMembers(db: Database): Promise<Member[]> {
  return db.select(MEMBER).from(users).orderBy(users.createdAt);
}

export async function findMember(db: Database, by: { id: string } | { name: string }): Promise<Member> {
  const matches = 'id' in by ? eq(users.id, by.id) : eq(users.login, loginOf(by.name));
  const member = await db.select(MEMBER).from(users).where(matches).get();
  if (!member) throw new Refusal('There is no such member.', 404);
  return member;
}

export async function rename(db: Database, id: string, name: string): Promise<void> {
  const login = loginOf(name);
  const others = alias(users, 'others');
  const namesake = db
    .select()
    .from(others)
    .where(and(eq(others.login, login), ne(others.id, id)));
  const renamed = await db
    .update(users)
    .set({ name, login })
    .where(and(eq(users.id, id), notExists(namesake)))
    .returning();
  if (renamed.length === 0) throw nameTaken(name);
  await db
    .update(runs)
    .set({ ownerName: name })
    .where(and(eq(runs.ownerId, id), ne(runs.ownerName, name)));
}

export async function setRole(db: Database, { id, name }: Member, role: Role): Promise<void> {
  const changed = await db
    .update(users)
    .set({ role })
    .where(and(eq(users.id, id), role === 'admin' ? undefined : notLastAdmin(id)))
    .returning();
  if (changed.length === 0) throw lastAdmin(name);
  if (role === 'admin') return;
  // What they handed out as an admin could be their way back to being one.
  await db.batch([
    db.delete(invitations).where(eq(invitations.createdBy, id)),
    db.delete(signInLinks).where(eq(signInLinks.createdBy, id)),
  ]);
}

/** Their sessions, tokens, links and invitations go with them. Their runs stay, under their name. */
export async function removeMember(db: Database, { id, name }: Member): Promise<void> {
  const removed = await db
    .delete(users)
    .where(and(eq(users.id, id), notLastAdmin(id)))
    .returning();
  if (removed.length === 0) throw lastAdmin(name);
}
