import { env } from 'cloudflare:workers';
import { rename } from '#auth/members.ts';
import { checkPassword, setPassword } from '#auth/passwords.ts';
import { keepOnlySession, SESSION_COOKIE } from '#auth/sessions.ts';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { accountOf, browserAccountOf } from '#lib/server/account.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { accountChangeSchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async (event) => Response.json(await accountOf(event)));

export const PATCH: RequestHandler = endpoint(async (event) => {
  const db = databaseOf(env);
  const account = await browserAccountOf(event);
  const {
    name = account.name,
    password,
    currentPassword,
  } = await readJson(event.request, accountChangeSchema);
  if (password && account.needsPassword && !(await checkPassword(db, account.name, currentPassword)))
    throw new Refusal('That is not your current password.');
  await rename(db, account.id, name);
  if (password) {
    await setPassword(db, { ...account, name }, password);
    await keepOnlySession(db, account.id, event.cookies.get(SESSION_COOKIE) ?? '');
  }
  const changes = [name !== account.name && `Took the name ${name}`, password && 'Set a password'];
  event.locals.audit = changes.filter(Boolean).join('. ');
  return Response.json(await accountOf(event));
});
