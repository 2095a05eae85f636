import { goto } from '$app/navigation';
import { request, type Connection } from '#client/http.ts';
import { messageOf, Refusal } from '#core/errors.ts';

/** The server that this page came from, which knows the browser by its cookie. */
export const HERE: Connection = { baseUrl: '' };

/** A call of the HTTP API from a page. */
export function call<Reply = { id: string }>(method: string, path: string, body?: unknown): Promise<Reply> {
  return request<Reply>(HERE, method, path, body);
}

/** Starts a run, and goes to its live view. */
export async function startAndWatch(path: string, body?: object): Promise<void> {
  await goto(`/runs/${(await call('POST', path, body)).id}`);
}

/** A failure as a page says it. The API's own words for a 401 are for those who send a token. */
export function explain(error: unknown): string {
  return error instanceof Refusal && error.status === 401
    ? 'Your sign-in has expired. Sign in again in another tab, then try once more.'
    : messageOf(error);
}
