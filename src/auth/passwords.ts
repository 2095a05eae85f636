import { eq } from 'drizzle-orm';
import { scrypt, timingSafeEqual } from 'node:crypto';
import { loginOf } from '#core/api/accounts.ts';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/receipt/signing.ts';
import type { Database } from '#db/client.ts';
import { signInLinks, users } from '#db/schema/auth.ts';
import { resetLimit, returnTurn, takeTurn, type RateLimit } from './rate-limit.ts';
import type { User } from './sessions.ts';

const COST = { N: 2 ** 14, r: 8, p: 5 };
const KEY_BYTES = 32;
/** Checked against when there is no password, so that the time taken does not tell which names exist. */
const NO_PASSWORD = `scrypt:none:${'00'.repeat(KEY_BYTES)}`;

/** Bounds guessing across many names, and the processor time that visitors can take. */
const ALL_NAMES: RateLimit = {
  key: 'sign-in',
  most: 30,
  windowMs: 60_000,
  message: 'There have been too many failed sign-ins on this server.',
};

function limitOn(name: string): RateLimit {
  return {
    key: `sign-in:${sha256(loginOf(name))}`,
    most: 5,
    windowMs: 15 * 60_000,
    message: 'There have been too many wrong passwords for this name.',
  };
}

function derive(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomId();
  return `scrypt:${salt}:${(await derive(password, salt)).toString('hex')}`;
}

/** Null for a wrong name or password. A try is counted before it is checked, so tries at once gain nothing. */
export async function checkPassword(db: Database, name: string, password: string): Promise<User | null> {
  const limits = [limitOn(name), ALL_NAMES];
  await takeTurn(db, limits);
  const user = await db
    .select()
    .from(users)
    .where(eq(users.login, loginOf(name)))
    .get();
  const [, salt = '', key = ''] = (user?.passwordHash ?? NO_PASSWORD).split(':');
  if (!timingSafeEqual(await derive(password, salt), Buffer.from(key, 'hex')) || !user) return null;
  await returnTurn(db, limits);
  return { id: user.id, name: user.name, role: user.role };
}

/** Also lifts a lock-out, and withdraws the account's unused one-time links. */
export async function setPassword(db: Database, { id, name }: User, password: string): Promise<void> {
  const passwordHash = await hashPassword(password);
  await db.batch([
    db.update(users).set({ passwordHash }).where(eq(users.id, id)),
    db.delete(signInLinks).where(eq(signInLinks.userId, id)),
  ]);
  await resetLimit(db, limitOn(name));
}
