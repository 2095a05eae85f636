import { DrizzleSQLiteAdapter } from '@lucia-auth/adapter-drizzle';
import { Lucia, TimeSpan } from 'lucia';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/signing.ts';
import type { Database } from '#db/client.ts';
import { sessions, users } from '#db/schema/auth.ts';

// Lucia is deprecated upstream, so only this module knows it. It stores ids as given, so it is given hashes.

export type User = Pick<typeof users.$inferSelect, 'id' | 'name' | 'role'>;

declare module 'lucia' {
  interface Register {
    Lucia: Lucia<Record<never, never>, Omit<User, 'id'>>;
    DatabaseUserAttributes: Omit<User, 'id'>;
  }
}

export const SESSION_COOKIE = 'molt_session';
const IDLE_DAYS = 30;

function luciaOf(db: Database): Lucia<Record<never, never>, Omit<User, 'id'>> {
  return new Lucia(new DrizzleSQLiteAdapter(db, sessions, users), {
    sessionExpiresIn: new TimeSpan(IDLE_DAYS, 'd'),
    sessionCookie: { name: SESSION_COOKIE },
    getUserAttributes: ({ name, role }) => ({ name, role }),
  });
}

/** Resolves to the cookie's value. */
export async function openSession(db: Database, userId: string): Promise<string> {
  const token = randomId();
  await luciaOf(db).createSession(userId, {}, { sessionId: sha256(token) });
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
