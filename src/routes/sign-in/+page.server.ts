import { redirect, type RequestEvent } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { findSignInLink, redeemSignInLink } from '#auth/links.ts';
import { checkPassword } from '#auth/passwords.ts';
import type { User } from '#auth/sessions.ts';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { readDemo } from '#db/settings.ts';
import { isLoopback } from '#lib/page/links.ts';
import { signIn } from '#lib/server/account.ts';
import { record } from '#lib/server/audit.ts';
import { formAction } from '#lib/server/forms.ts';
import type { Actions, PageServerLoad } from './$types';

/** The pages that a visitor is sent here from when they are not shared, or are gone. */
const SHAREABLE = [
  { path: /^\/(?:receipts|results)\//, what: 'That receipt' },
  { path: /^\/suites\/[0-9a-f]{32}/, what: 'That suite' },
  { path: /^\/compare\?/, what: 'One of those receipts' },
];

/** Only ever a path on this server. */
function nextOf(url: URL): string {
  const wanted = url.searchParams.get('next') ?? '';
  return /^\/\w[!-~]*$/.test(wanted) ? wanted : '/';
}

// Only a POST spends a link, because chat apps and mail scanners fetch the links that they are shown.
export const load: PageServerLoad = async (event) => {
  const db = databaseOf(env);
  const token = event.url.searchParams.get('token');
  const next = nextOf(event.url);
  const link = token ? await findSignInLink(db, token) : undefined;
  if (!link && event.locals.caller) redirect(303, next);
  return {
    link: link && {
      token,
      /** Some scanners run scripts, but none can reach a link that a command printed for this machine. */
      automatic: link.createdBy === null && isLoopback(new URL(publicUrlOf(event.request, env))),
    },
    spent: token !== null && !link,
    closed: SHAREABLE.find(({ path }) => path.test(next))?.what,
    run: /^\/(?:receipts|runs)\/(\w+)$/.exec(next)?.[1],
    /** On Cloudflare there is no data folder for the command to use. */
    remote: env.MOLT_HOST_URL ? null : event.url.origin,
    demo: (await readDemo(db)).enabled,
  };
};

async function linkUser(token: string): Promise<User> {
  const user = await redeemSignInLink(databaseOf(env), token);
  if (!user) throw new Refusal('That link has been used or has expired.');
  return user;
}

async function passwordUser(event: RequestEvent, name: string, password: string): Promise<User> {
  const user = await checkPassword(databaseOf(env), name, password);
  if (user) return user;
  // The name is left out, as people type passwords into that field.
  await record(event, null, 'Failed to sign in');
  throw new Refusal('That name and password do not match.');
}

export const actions = {
  default: formAction(async (event, { token, name = '', password = '' }) => {
    if (token) await signIn(event, await linkUser(token), 'link');
    else await signIn(event, await passwordUser(event, name, password), 'password');
    redirect(303, nextOf(event.url));
  }),
} satisfies Actions;
