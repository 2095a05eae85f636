import { redirect } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { redeemSignInLink } from '#auth/links.ts';
import { checkPassword } from '#auth/passwords.ts';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { readDemo } from '#db/settings.ts';
import { signIn } from '#lib/server/account.ts';
import { record } from '#lib/server/audit.ts';
import { formAction } from '#lib/server/forms.ts';
import type { Actions, PageServerLoad } from './$types';

/** Only ever a path on this server. */
function nextOf(url: URL): string {
  const wanted = url.searchParams.get('next') ?? '';
  return /^\/\w[!-~]*$/.test(wanted) ? wanted : '/';
}

export const load: PageServerLoad = async (event) => {
  const db = databaseOf(env);
  const token = event.url.searchParams.get('token');
  const next = nextOf(event.url);
  const user = token && (await redeemSignInLink(db, token));
  if (user) await signIn(event, user, 'link');
  if (user || event.locals.caller) redirect(303, next);
  return {
    spent: token !== null,
    run: /^\/(?:receipts|runs)\/(\w+)$/.exec(next)?.[1],
    /** On Cloudflare there is no data folder for the command to use. */
    remote: env.MOLT_HOST_URL ? null : event.url.origin,
    demo: (await readDemo(db)).enabled,
  };
};

export const actions = {
  default: formAction(async (event, { name = '', password = '' }) => {
    const user = await checkPassword(databaseOf(env), name, password);
    if (!user) {
      // The name is left out, as people type passwords into that field.
      await record(event, null, 'Failed to sign in');
      throw new Refusal('That name and password do not match.');
    }
    await signIn(event, user, 'password');
    redirect(303, nextOf(event.url));
  }),
} satisfies Actions;
