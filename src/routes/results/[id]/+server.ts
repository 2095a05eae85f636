import type { RequestHandler } from './$types';

/** A browser gets the page beside this; anything else is sent to the JSON. */
export const GET: RequestHandler = ({ url }) =>
  new Response(null, {
    status: 307,
    headers: { location: `${url.origin}${url.pathname}.json${url.search}` },
  });
