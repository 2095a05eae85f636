import { redirect } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { redeemSignInLink } from '#auth/links.ts';
import { openSession, SESSION_COOKIE } from '#auth/sessions.ts';
import { databaseOf } from '#db/client.ts';
import type { PageServerLoad } from './$types';

/** The longest that browsers keep a cookie. The session itself ends sooner if it is not used. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

export const load: PageServerLoad = async ({ url, request, cookies, locals }) => {
  const db = databaseOf(env);
  const token = url.searchParams.get('token');
  const wanted = url.searchParams.get('next') ?? '';
  const next = /^\/\w[!-~]*$/.test(wanted) ? wanted : '/';
  const userId = token && (await redeemSignInLink(db, token));
  if (userId) {
    const secure = publicUrlOf(request, env).startsWith('https:');
    cookies.set(SESSION_COOKIE, await openSession(db, userId), {
      path: '/',
      sameSite: 'lax',
      secure,
      maxAge: COOKIE_SECONDS,
    });
  }
  if (userId || locals.caller) redirect(303, next);
  return { spent: token !== null, run: /^\/(?:receipts|runs)\/(\w+)$/.exec(next)?.[1] };
};
