import { messageOf, Refusal, type Problem } from '#core/errors.ts';

export interface Connection {
  /** Empty for the page's own origin. */
  baseUrl: string;
  token?: string;
}

/** One call of the HTTP API. Throws a Refusal with the server's own message. */
export async function request<Reply>(
  { baseUrl, token }: Connection,
  method: string,
  path: string,
  body?: unknown,
): Promise<Reply> {
  let response: Response;
  try {
    response = await fetch(baseUrl + path, {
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
  const reply = (await response.json().catch(() => null)) as { error?: string; problems?: Problem[] } | null;
  if (response.ok && reply) return reply as Reply;
  throw new Refusal(
    reply?.error ?? `${method} ${baseUrl}${path} answered ${response.status}, not as Molt does.`,
    response.status,
    reply?.problems,
  );
}
