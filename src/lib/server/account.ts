import type { RequestEvent } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { publicUrlOf } from '#auth/gate.ts';
import { findMember, memberSchema } from '#auth/members.ts';
import { isRecovering, openSession, SESSION_COOKIE, type User } from '#auth/sessions.ts';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { record } from './audit.ts';

/** The longest that browsers keep a cookie. The session itself ends sooner if it is not used. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

const WAYS_IN = {
  link: 'Signed in with a one-time link',
  password: 'Signed in with a password',
  invitation: 'Joined by invitation',
};

export const accountSchema = memberSchema.extend({
  needsPassword: z.boolean().describe('Whether a new password takes the current one'),
});
export type Account = z.infer<typeof accountSchema>;

export async function signIn(event: RequestEvent, user: User, way: keyof typeof WAYS_IN): Promise<void> {
  event.cookies.set(SESSION_COOKIE, await openSession(databaseOf(env), user.id, way === 'link'), {
    path: '/',
    sameSite: 'lax',
    secure: publicUrlOf(event.request, env).startsWith('https:'),
    maxAge: COOKIE_SECONDS,
  });
  await record(event, user, WAYS_IN[way]);
}

/** The caller's own account. */
export async function accountOf({ locals, cookies }: RequestEvent): Promise<Account> {
  const id = locals.caller?.id;
  if (!id) throw new Refusal('The admin token belongs to no account. Sign in, or use an API token.', 409);
  const db = databaseOf(env);
  const member = await findMember(db, { id });
  const recovering = await isRecovering(db, cookies.get(SESSION_COOKIE) ?? '');
  return { ...member, needsPassword: member.hasPassword && !recovering };
}

/** For changes to credentials: a token that has leaked must not be able to outlive its revocation. */
export async function browserAccountOf(event: RequestEvent): Promise<Account> {
  if (/^Bearer /i.test(event.request.headers.get('authorization') ?? ''))
    throw new Refusal('A token cannot do this. Sign in, and do it under Account.', 409);
  return accountOf(event);
}
