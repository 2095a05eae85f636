import { and, eq, gt, lt } from 'drizzle-orm';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/signing.ts';
import type { Database } from '#db/client.ts';
import { signInLinks, users } from '#db/schema/auth.ts';

const LINK_LIFE_MS = 24 * 60 * 60 * 1_000;
/** The account that one-time links sign in to. */
const OWNER_ID = 'owner';

/** Resolves to the token of a link that signs the owner in, once. */
export async function createSignInLink(db: Database): Promise<string> {
  const token = randomId();
  await db.batch([
    db.delete(signInLinks).where(lt(signInLinks.expiresAt, Date.now())),
    db.insert(signInLinks).values({ id: sha256(token), expiresAt: Date.now() + LINK_LIFE_MS }),
  ]);
  return token;
}

/** Spends a link. Resolves to the user's id, or to null if the link is used, expired or unknown. */
export async function redeemSignInLink(db: Database, token: string): Promise<string | null> {
  const spent = await db
    .delete(signInLinks)
    .where(and(eq(signInLinks.id, sha256(token)), gt(signInLinks.expiresAt, Date.now())))
    .returning();
  if (spent.length === 0) return null;
  await db
    .insert(users)
    .values({ id: OWNER_ID, name: 'Owner', role: 'admin', createdAt: Date.now() })
    .onConflictDoNothing();
  return OWNER_ID;
}
