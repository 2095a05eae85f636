import { and, eq, gt, lt, type SQL } from 'drizzle-orm';
import { DAY_MS } from '#core/days.ts';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/receipt/signing.ts';
import type { Database } from '#db/client.ts';
import { signInLinks, users } from '#db/schema/auth.ts';
import { findMember } from './members.ts';
import type { User } from './sessions.ts';

type Link = typeof signInLinks.$inferSelect;

/** Resolves to the token of a link that signs someone in, once. */
export async function createSignInLink(
  db: Database,
  link: Pick<Link, 'userId' | 'createdBy'>,
): Promise<string> {
  const token = randomId();
  await db.batch([
    db.delete(signInLinks).where(lt(signInLinks.expiresAt, Date.now())),
    db.insert(signInLinks).values({ ...link, id: sha256(token), expiresAt: Date.now() + DAY_MS }),
  ]);
  return token;
}

/** The admin who has been here longest. On a new server, that account is made here. */
async function firstAdmin(db: Database): Promise<User> {
  const admin = await db
    .select({ id: users.id })
    .from(users)
    .where(eq(users.role, 'admin'))
    .orderBy(users.createdAt)
    .get();
  if (admin) return findMember(db, admin);
  const owner = { id: 'owner', name: 'Owner', role: 'admin' } as const;
  await db
    .insert(users)
    .values({ ...owner, login: 'owner', createdAt: Date.now() })
    .onConflictDoNothing();
  return owner;
}

function unspent(token: string): SQL | undefined {
  return and(eq(signInLinks.id, sha256(token)), gt(signInLinks.expiresAt, Date.now()));
}

/** Looks at a link without spending it. */
export function findSignInLink(db: Database, token: string): Promise<Link | undefined> {
  return db.select().from(signInLinks).where(unspent(token)).get();
}

/** Spends a link. Null if it is used, expired or unknown. */
export async function redeemSignInLink(db: Database, token: string): Promise<User | null> {
  const [link] = await db.delete(signInLinks).where(unspent(token)).returning();
  if (!link) return null;
  return link.userId ? findMember(db, { id: link.userId }) : firstAdmin(db);
}
