import { error as failPage, redirect, type RequestEvent } from '@sveltejs/kit';
import { Refusal, refusalResponse } from '#core/errors.ts';

function isBrowsing({ isDataRequest, request }: RequestEvent): boolean {
  return isDataRequest || (request.headers.get('accept') ?? '').includes('text/html');
}

function toSignIn({ url }: RequestEvent): never {
  redirect(
    303,
    url.pathname === '/' ? '/sign-in' : `/sign-in?next=${encodeURIComponent(url.pathname + url.search)}`,
  );
}

/** Answers a Refusal as JSON, but takes a browser that needs to sign in to that page. */
export function refuse(event: RequestEvent, error: unknown): Response {
  if (!(error instanceof Refusal)) throw error;
  const browsing = isBrowsing(event);
  if (browsing && error.status === 401) toSignIn(event);
  if (browsing) failPage(error.status, error.message);
  return refusalResponse(error);
}

/** An endpoint that may throw a Refusal. */
export function endpoint<Event extends RequestEvent>(
  handler: (event: Event) => Promise<Response>,
): (event: Event) => Promise<Response> {
  return (event) => handler(event).catch((error) => refuse(event, error));
}

/** Runs a page's `load`, showing a Refusal on the error page. */
export async function orErrorPage<Data>(event: RequestEvent, load: () => Promise<Data>): Promise<Data> {
  try {
    return await load();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 401 && isBrowsing(event)) toSignIn(event);
    failPage(error.status, error.message);
  }
}
