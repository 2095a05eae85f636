import { clip } from '#core/text/describe.ts';
import { fieldsOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import type { Settings } from '#core/settings/settings.ts';
import type { Fields } from '#core/value/value.ts';

const REQUEST_MS = 40_000;

/** Where the hub is, and the agent token for it. */
export interface HubAccess {
  base: string;
  token: string;
}

export interface HubRequest {
  method: string;
  path: string;
  body?: object;
}

export class HubError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const isUnauthorized = (error: unknown): boolean =>
  error instanceof HubError && [401, 403].includes(error.status);

export const hubUrl = ({ MOLTEN_HUB_URL, MOLTEN_HUB_REGION }: Settings): string =>
  MOLTEN_HUB_URL ?? `https://${MOLTEN_HUB_REGION}.hub.molten.bot/v1`;

export const presence = (status: 'online' | 'offline'): HubRequest => ({
  method: 'PATCH',
  path: '/agents/me/status',
  body: { status },
});

export const leaving = ({ MOLTEN_HUB_SESSION_KEY }: Settings, reason: string): HubRequest => ({
  method: 'POST',
  path: '/runtime/messages/offline',
  body: { session_key: MOLTEN_HUB_SESSION_KEY, reason },
});

export function asFetch(
  { base, token }: HubAccess,
  { method, path, body }: HubRequest,
): RequestInit & { url: string } {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  // A redirect would carry the token to an address that nobody configured.
  return { url: base + path, method, headers, body: body && JSON.stringify(body), redirect: 'manual' };
}

/** The hub's answer, out of its wrapper. An empty one has no fields. */
export async function callHub(binding: HubAccess, request: HubRequest): Promise<Fields> {
  const { url, ...init } = asFetch(binding, request);
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) });
  const text = await response.text();
  const answer = fieldsOf(parseJson(text));
  if (response.ok && answer.ok !== false) return fieldsOf(answer.result ?? answer);
  const said = clip(binding.token ? text.replaceAll(binding.token, '[token]') : text, 200);
  throw new HubError(
    response.status,
    `The hub answered ${request.path} with ${response.status} ${said}`.trim(),
  );
}

/** Takes `given.token` as an agent's if the hub knows it, and otherwise spends it as a bind token. */
export async function bind(given: HubAccess): Promise<HubAccess> {
  try {
    await callHub(given, { method: 'GET', path: '/agents/me' });
    return given;
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
  }
  const request = { method: 'POST', path: '/agents/bind', body: { bind_token: given.token } };
  const answer = await callHub({ ...given, token: '' }, request).catch((error) => {
    const refused = error instanceof HubError && error.status < 500 && error.status !== 429;
    throw refused
      ? new HubError(
          401,
          `The hub knows MOLTEN_HUB_TOKEN neither as an agent's nor as a bind token (${error.status}).`,
        )
      : error;
  });
  const token = textOf(answer.agent_token ?? answer.token);
  if (!token) throw new HubError(401, 'The hub took the bind token, but gave no agent token.');
  const base = textOf(answer.api_base ?? answer.api_base_url).replace(/\/+$/, '');
  return {
    token,
    base:
      base.startsWith('https://') || base.startsWith(`${new URL(given.base).origin}/`) ? base : given.base,
  };
}
