import { messageOf, Refusal } from '#core/errors.ts';
import type { Problem } from '#core/problem.ts';

export interface Connection {
  /** Empty for the page's own origin. */
  baseUrl: string;
  token?: string;
  fetch?: typeof fetch;
}

/** Throws a Refusal only when there is no answer. */
export async function send(
  { baseUrl, token, fetch = globalThis.fetch }: Connection,
  method: string,
  path: string,
  body?: unknown,
): Promise<Response> {
  try {
    return await fetch(baseUrl + path, {
      method,
      headers: {
        accept: 'application/json',
        'content-type': 'application/json',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    throw new Refusal(`Molt did not answer${baseUrl && ` at ${baseUrl}`} (${cause}). Is it running?`, 503);
  }
}

/** One call of the HTTP API. Throws a Refusal with the server's own message. */
export async function request<Reply>(
  connection: Connection,
  method: string,
  path: string,
  body?: unknown,
): Promise<Reply> {
  const response = await send(connection, method, path, body);
  const reply = (await response.json().catch(() => null)) as { error?: string; problems?: Problem[] } | null;
  if (response.ok && reply) return reply as Reply;
  throw new Refusal(
    reply?.error ?? `${method} ${connection.baseUrl}${path} answered ${response.status}, not as Molt does.`,
    response.status,
    reply?.problems,
  );
}
