import { redirect } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { closeSession, SESSION_COOKIE } from '#auth/sessions.ts';
import { databaseOf } from '#db/client.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = async ({ cookies, url, locals }) => {
  await closeSession(databaseOf(env), cookies.get(SESSION_COOKIE) ?? '');
  cookies.delete(SESSION_COOKIE, { path: '/', secure: url.protocol === 'https:' });
  locals.audit = 'Signed out';
  redirect(303, '/sign-in');
};
