import { DrizzleSQLiteAdapter } from '@lucia-auth/adapter-drizzle';
import { and, eq, gt, ne } from 'drizzle-orm';
import { Lucia, TimeSpan } from 'lucia';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/receipt/signing.ts';
import type { Database } from '#db/client.ts';
import { sessions, users } from '#db/schema/auth.ts';

// Lucia is deprecated upstream, so only this module knows it. It stores ids as given, so it is given hashes.

export type User = Pick<typeof users.$inferSelect, 'id' | 'name' | 'role'>;

declare module 'lucia' {
  interface Register {
    Lucia: Lucia<Record<never, never>, Omit<User, 'id'>>;
    DatabaseUserAttributes: Omit<User, 'id'>;
    DatabaseSessionAttributes: { recoveryUntil: number };
  }
}

export const SESSION_COOKIE = 'molt_session';
const IDLE_DAYS = 30;
const RECOVERY_MS = 60 * 60 * 1_000;

function luciaOf(db: Database): Lucia<Record<never, never>, Omit<User, 'id'>> {
  return new Lucia(new DrizzleSQLiteAdapter(db, sessions, users), {
    sessionExpiresIn: new TimeSpan(IDLE_DAYS, 'd'),
    sessionCookie: { name: SESSION_COOKIE },
    getUserAttributes: ({ name, role }) => ({ name, role }),
  });
}

/** Resolves to the cookie's value. `recovery` lets the session replace a forgotten password for a while. */
export async function openSession(db: Database, userId: string, recovery: boolean): Promise<string> {
  const recoveryUntil = recovery ? Date.now() + RECOVERY_MS : 0;
  const token = randomId();
  await luciaOf(db).createSession(userId, { recoveryUntil }, { sessionId: sha256(token) });
  return token;
}

export async function sessionUser(db: Database, request: Request): Promise<User | null> {
  const lucia = luciaOf(db);
  const token = lucia.readSessionCookie(request.headers.get('cookie') ?? '');
  return token ? (await lucia.validateSession(sha256(token))).user : null;
}

export async function closeSession(db: Database, token: string): Promise<void> {
  await luciaOf(db).invalidateSession(sha256(token));
}

export async function isRecovering(db: Database, token: string): Promise<boolean> {
  const recovering = and(eq(sessions.id, sha256(token)), gt(sessions.recoveryUntil, Date.now()));
  return (await db.$count(sessions, recovering)) > 0;
}

/** After a new password: only this session stays, and it needs that password to set another. */
export async function keepOnlySession(db: Database, userId: string, token: string): Promise<void> {
  await db.batch([
    db.delete(sessions).where(and(eq(sessions.userId, userId), ne(sessions.id, sha256(token)))),
    db.update(sessions).set({ recoveryUntil: 0 }).where(eq(sessions.userId, userId)),
  ]);
}
