import { and, desc, eq } from 'drizzle-orm';
import * as z from 'zod';
import { epochMsSchema } from '#core/api/fields.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/receipt/signing.ts';
import type { Database } from '#db/client.ts';
import { apiTokens, users } from '#db/schema/auth.ts';
import type { User } from './sessions.ts';

const PREFIX = 'molt_';
const MOST_TOKENS = 100;
/** Last use is noted no more often than this, so that most requests only read. */
const USE_PRECISION_MS = 60_000;

export const tokenSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  owner: z.string(),
  createdAt: epochMsSchema,
  usedAt: epochMsSchema.nullable(),
});
export type TokenSummary = z.infer<typeof tokenSummarySchema>;

export const createdTokenSchema = z
  .object({ id: z.string(), token: z.string() })
  .describe('The token, shown only now');

/** Only its hash is kept, so this is the one time that the token can be seen. */
export async function createToken(
  db: Database,
  userId: string,
  name: string,
): Promise<z.infer<typeof createdTokenSchema>> {
  if ((await db.$count(apiTokens, eq(apiTokens.userId, userId))) >= MOST_TOKENS)
    throw new Refusal(`An account may have ${MOST_TOKENS} tokens. Revoke one first.`, 409);
  const [id, token] = [randomId(), PREFIX + randomId() + randomId()];
  await db.insert(apiTokens).values({ id, tokenHash: sha256(token), userId, name, createdAt: Date.now() });
  return { id, token };
}

/** A token acts as its account, in the role that the account has now. */
export async function tokenUser(db: Database, token: string): Promise<User | null> {
  if (!token.startsWith(PREFIX)) return null;
  const matches = eq(apiTokens.tokenHash, sha256(token));
  const found = await db
    .select({ user: { id: users.id, name: users.name, role: users.role }, usedAt: apiTokens.usedAt })
    .from(apiTokens)
    .innerJoin(users, eq(users.id, apiTokens.userId))
    .where(matches)
    .get();
  if (found && Date.now() - (found.usedAt ?? 0) > USE_PRECISION_MS)
    await db.update(apiTokens).set({ usedAt: Date.now() }).where(matches);
  return found?.user ?? null;
}

/** One account's tokens, or everyone's. */
export function listTokens(db: Database, userId?: string): Promise<TokenSummary[]> {
  const { id, name, createdAt, usedAt } = apiTokens;
  return db
    .select({ id, name, owner: users.name, createdAt, usedAt })
    .from(apiTokens)
    .innerJoin(users, eq(users.id, apiTokens.userId))
    .where(userId ? eq(apiTokens.userId, userId) : undefined)
    .orderBy(desc(createdAt));
}

/** Revokes a token, of that account if one is given. Resolves to its name. */
export async function revokeToken(db: Database, id: string, userId?: string): Promise<string> {
  const [revoked] = await db
    .delete(apiTokens)
    .where(and(eq(apiTokens.id, id), userId ? eq(apiTokens.userId, userId) : undefined))
    .returning();
  if (!revoked) throw new Refusal('There is no such token.', 404);
  return revoked.name;
}
