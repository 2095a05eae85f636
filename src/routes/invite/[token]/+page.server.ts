import { redirect } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { acceptInvitation, findInvitation } from '#auth/invitations.ts';
import { accountNameSchema, passwordSchema } from '#core/api/accounts.ts';
import { validate } from '#core/validate.ts';
import { databaseOf } from '#db/client.ts';
import { signIn } from '#lib/server/account.ts';
import { formAction } from '#lib/server/forms.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { Actions, PageServerLoad, RequestEvent } from './$types';

const formSchema = z.object({ name: accountNameSchema, password: passwordSchema });

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => ({
    role: (await findInvitation(databaseOf(env), event.params.token)).role,
  }));

export const actions = {
  default: formAction(async (event: RequestEvent, fields) => {
    const { name, password } = validate('The account', formSchema, fields);
    await signIn(
      event,
      await acceptInvitation(databaseOf(env), event.params.token, name, password),
      'invitation',
    );
    redirect(303, '/');
  }),
} satisfies Actions;
