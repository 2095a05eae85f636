import { isIP } from 'node:net';
import { NAMELESS } from '#core/api/accounts.ts';
import { Refusal } from '#core/errors.ts';
import { readSettings, type Settings } from '#core/settings/settings.ts';
import { sha256 } from '#core/receipt/signing.ts';
import { databaseOf } from '#db/client.ts';
import { sessionUser, type User } from './sessions.ts';
import { tokenUser } from './tokens.ts';

/** Who is asking. `id` is null for the admin token, which belongs to no account. */
export type Caller = Omit<User, 'id'> & { id: string | null };

const READS = new Set(['GET', 'HEAD', 'OPTIONS']);

const environments = new WeakMap<Env, Settings>();

/** Access rests on the environment alone, so nothing that is stored can lock an operator out. */
export function environmentOf(env: Env): Settings {
  const settings = environments.get(env) ?? readSettings(env);
  environments.set(env, settings);
  return settings;
}

export function isWrite(request: Request): boolean {
  return !READS.has(request.method);
}

/** The address that links use. */
export function publicUrlOf(request: Request, env: Env): string {
  return environmentOf(env).MOLT_PUBLIC_URL ?? new URL(request.url).origin;
}

/** A web page can point its own name at a local server, so that answers only to names it knows. */
export function checkHost(request: Request, env: Env): void {
  if (!env.MOLT_HOST_URL) return;
  const { hostname } = new URL(request.url);
  const { MOLT_PUBLIC_URL } = environmentOf(env);
  const known = ['localhost', env.MOLT_LISTEN_HOST, MOLT_PUBLIC_URL && new URL(MOLT_PUBLIC_URL).hostname];
  if (isIP(hostname.replace(/^\[|\]$/g, '')) || known.includes(hostname)) return;
  throw new Refusal(
    'Molt does not answer to this host name. To use it, set MOLT_PUBLIC_URL and restart.',
    403,
  );
}

export function checkOrigin(request: Request, env: Env): void {
  const own = [new URL(request.url).origin, new URL(publicUrlOf(request, env)).origin];
  if (own.includes(request.headers.get('origin') ?? '')) return;
  throw new Refusal('This request came from another site. Behind a proxy, set MOLT_PUBLIC_URL.', 403);
}

/** Null for a visitor. Refuses a cookie that comes with another site's write or socket. */
export async function identify(request: Request, env: Env): Promise<Caller | null> {
  const bearer = /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
  if (bearer) {
    // Comparing hashes keeps the time taken from telling anything about a token.
    const tokens = [environmentOf(env).MOLT_ADMIN_TOKEN, env.MOLT_LOCAL_TOKEN];
    const valid = tokens.some((token) => token && sha256(token) === sha256(bearer));
    return valid
      ? { id: null, name: NAMELESS.adminToken, role: 'admin' }
      : tokenUser(databaseOf(env), bearer);
  }
  const user = await sessionUser(databaseOf(env), request);
  if (user && (isWrite(request) || request.headers.has('upgrade'))) checkOrigin(request, env);
  return user;
}

const HOW_TO_SIGN_IN = 'Sign in, or send a valid token as `Authorization: Bearer …`.';

export function signInRequired(): Refusal {
  return new Refusal(HOW_TO_SIGN_IN, 401);
}

/** Refuses a link to something that can be shared. A visitor cannot tell what is private from what does not exist. */
export function notReadable(what: 'run' | 'suite', caller: Caller | null): Refusal {
  return caller
    ? new Refusal(`There is no such ${what}. It may have been deleted.`, 404)
    : new Refusal(`This ${what} is private, or has been deleted. ${HOW_TO_SIGN_IN}`, 401);
}
